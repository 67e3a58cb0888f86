title: Eight letters in random positions, fitted
about: >-
  The scenario eight-letters, with fitted wiring, letter height and movement. These values were chosen by a search
  (mark1 fit) to meet the record, and are not history.
seed: 1960

machine:
  preset: fitted              # fitted: wires, threshold and window

cards:
  letters: A-H
  size: 17                    # fitted
  vary: {shift: 1.2}          # fitted

steps:
  - train: {trials: 5000}
  - test: {trials: 400}
