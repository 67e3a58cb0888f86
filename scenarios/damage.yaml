title: Pulling out A-units
about: >-
  A trained machine loses a quarter of its A-units, three times over. What it knows is spread over all of them, so accuracy
  falls by degrees, and training the survivors wins most of it back. This is an exercise of ours, not an experiment on
  record.
seed: 1958

cards:
  letters: A-D
  vary: {shift: 1}

steps:
  - train: {trials: 1000}
  - test: {name: whole}
  - fault: {kind: dead-unit, share: 25%}
  - test: {name: 25% out}
  - fault: {kind: dead-unit, share: 25%}
  - test: {name: 50% out}
  - fault: {kind: dead-unit, share: 25%}
  - test: {name: 75% out}
  - train: {trials: 1000}
  - test: {name: retrained}
