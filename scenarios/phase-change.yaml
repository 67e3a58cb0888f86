title: The Mark I, if its weights were phase-change memory
about: >-
  The machine learns the alphabet on today's phase-change memory, and then rests for a year. Such memory's conductance
  falls as (t / t0) to the power of minus nu, and nu differs between devices. Here t0 is 20 s, and nu is 0.068, give or
  take 0.014. Those two figures are fitted, so that the machine loses as much as it does under aihwkit's model of
  measured devices: `mark1 reproduce phase-change` compares them. The weights fall to about half, and unevenly. Some
  letters are lost because small sums fall inside the dead zone, whose size is our assumption. Raising the gain, as
  today's chips do, wins many back. Read noise and programming noise are left out. This is no comparison with the
  Mark I's shafts, whose drift we can only assume.
remark: These weights fade as today's phase-change memory does, which the Mark I did not have.
seed: 2020

machine:
  potentiometers:
    retention: [[20 s, 100%], [1 year, 38%]]  # a power law, with nu = 0.068
    retention_spread: 20%

cards:
  letters: A-Z

steps:
  - train: {until: perfect}
  - test: {name: trained}
  - wait: 1 year
  - test: {name: a year later}
