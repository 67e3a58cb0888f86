title: The alphabet on five lamps, fitted
about: >-
  The scenario alphabet, with fitted wiring, letter height and misplacement of the cards. These values were chosen
  by a search (mark1 fit) to meet the record, and are not history.
seed: 1963                    # chosen as a typical wiring. That of 1960, the usual seed, is a poor one

machine:
  preset: fitted              # fitted: wires, threshold and window

cards:
  letters: A-Z
  size: 17                    # fitted
  vary: {shift: 0.15}         # fitted

steps:
  - train: {passes: 40}
  - test: {passes: 8}
