title: A trainer who is sometimes wrong
about: >-
  The operator takes one card in five for the other class. Error correction obeys every such lie, so the weights never
  settle and accuracy keeps swinging. Once the operator is right again, the machine recovers. This is an exercise of ours,
  not an experiment on record.
seed: 1960

machine:
  association: {units: 240}

cards:
  classes:
    E: {letter: E, size: 16}
    X: {letter: X, size: 16}
  vary: {shift: 2}

steps:
  - train: {name: honest, trials: 600}
  - test: {name: honest}
  - train: {name: 20% wrong, trials: 1000, trainer_error: 20%}
  - test: {name: lied to}
  - train: {name: honest again, trials: 1000}
  - test: {name: recovered}
