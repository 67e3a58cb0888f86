title: E against X, fitted
about: >-
  The scenario e-vs-x, with fitted wiring, letter height and movement. These values were chosen by a search (mark1
  fit) to meet the record, and are not history.
seed: 1960

machine:
  preset: fitted              # fitted: wires, threshold and window
  association: {units: 240}

cards:
  classes:
    E: {letter: E, size: 17}  # fitted
    X: {letter: X, size: 17}  # fitted
  vary:
    shift: 1.2                # fitted

steps:
  - train: {trials: 1000}
  - test: {trials: 200}
