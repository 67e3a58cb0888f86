title: Against the end stops
about: >-
  One machine is taught three times from zero. Forced learning drives the motors on every trial, and runs the shafts into
  their stops. The gamma system takes from some what it gives to others, and they get there too. Error correction moves them only after a
  mistake, and stays well clear. The stops are our assumption.
seed: 1960

cards:
  classes:
    E: {letter: E, size: 16}
    X: {letter: X, size: 16}
  vary: {shift: 2}

steps:
  - train: {name: forced, rule: forced, trials: 1000}
  - test: {name: forced}
  - reset: weights
  - train: {name: forced gamma, rule: forced, system: gamma, trials: 1000}
  - test: {name: forced gamma}
  - reset: weights
  - train: {name: error correction, trials: 1000}
  - test: {name: error correction}
