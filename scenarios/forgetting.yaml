title: New letters crowd out old ones
about: >-
  The machine learns A and B, then only C and D, and loses A and B: the same weights serve all four. Taught together,
  it holds them all. This is an exercise of ours, not an experiment on record.
seed: 1960

cards:
  letters: A-D
  vary: {shift: 1}
decks:
  A and B: {only: [A, B]}
  C and D: {only: [C, D]}

steps:
  - train: {deck: A and B, trials: 400}
  - test: {name: learned, deck: A and B}
  - train: {deck: C and D, trials: 400}
  - test: {name: forgotten, deck: A and B}
  - train: {name: all four, trials: 800}
  - test: {name: together}
