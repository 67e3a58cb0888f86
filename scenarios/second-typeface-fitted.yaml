title: A second typeface, fitted
about: >-
  The scenario second-typeface, with fitted wiring, letter height and misplacement of the cards. These values were
  chosen by a search (mark1 fit) to meet the record, and are not history.
seed: 1960

machine:
  preset: fitted              # fitted: wires, threshold and window

cards:
  letters: A-Z
  size: 17                    # fitted
  vary: {shift: 0.15}         # fitted
decks:
  serif: {typeface: serif}
  both: {typeface: [sans, serif]}

steps:
  - train: {passes: 40}
  - test: {name: serif unseen, deck: serif}
  - train: {deck: both, passes: 40}
  - test: {deck: both, passes: 4}
