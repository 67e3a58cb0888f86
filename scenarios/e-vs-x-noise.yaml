title: E against X, with noise
about: >-
  Of two perceptrons of 240 A-units, one is reported to have been unaffected by noise and the other to have
  fallen to about 75% (Principles of Neurodynamics, 1961). We do not know what the noise was or how the two
  differed. Flipping a tenth of the cells is our assumption; all else is as in e-vs-x.
seed: 1960

machine:
  association: {units: 240}

cards:
  classes:
    E: {letter: E, size: 16}
    X: {letter: X, size: 16}
  vary: {shift: 2, noise: 10%}

steps:
  - train: {trials: 1000}
  - test: {trials: 200}
