title: Two typefaces at once, fitted
about: >-
  The scenario two-typefaces, with fitted wiring, letter height and misplacement of the cards. These values were
  chosen by a search (mark1 fit) to meet the record, and are not history.
seed: 1960

machine:
  preset: fitted              # fitted: wires, threshold and window

cards:
  letters: A-Z
  typeface: [sans, serif]
  size: 17                    # fitted
  vary: {shift: 0.15}         # fitted

steps:
  - train: {passes: 40}
  - test: {passes: 4}
