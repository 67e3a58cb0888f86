title: The Mark I, if its weights were phase-change memory
about: >-
  A shaft at rest keeps its weight, but today's phase-change memory does not. Its conductance falls as (t / t0) to the
  power of minus nu, where aihwkit's documentation, after Joshi and others (2020), gives nu as about 0.05 to 0.1, with a
  spread between devices of about 0.01 to 0.045. Here t0 is 20 s and nu is 0.075, give or take 0.03, which is our choice
  within those ranges. The machine rests for a year on its own shafts, and is then retrained and rests for a year on such
  memory. The weights fall to about a third, and unevenly. Read noise and programming noise are left out.
seed: 2020

cards:
  letters: A-Z

steps:
  - train: {name: shafts, until: perfect}
  - wait: 1 year
  - test: {name: shafts}
  - reset: weights
  - set:
      machine.potentiometers.retention: [[20 s, 100%], [1 year, 34.3%]]  # a power law, with nu = 0.075
      machine.potentiometers.retention_spread: 40%
  - train: {name: phase-change, until: perfect}
  - wait: 1 year
  - test: {name: phase-change}
