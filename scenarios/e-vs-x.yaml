title: E against X
about: >-
  Two block letters, anywhere near the middle of the retina. Rosenblatt is reported to have taught this pair
  to perceptrons of 240 A-units (Principles of Neurodynamics, 1961). The size of the letters, their placing
  and the wiring are our assumptions.
seed: 1960

machine:
  association: {units: 240}

cards:
  classes:
    E: {letter: E, size: 16}
    X: {letter: X, size: 16}
  vary: {shift: 2}            # each showing is moved by up to two cells each way

steps:
  - train: {trials: 1000}
  - test: {trials: 200}
