title: The same letters somewhere else
about: >-
  E and X are learned on the left of the retina and then shown on the right, where the machine does no better than
  guessing. It has learned which cells were lit, not the shapes, and must be taught each place afresh. This is an
  exercise of ours, not an experiment on record.
seed: 1960

cards:
  letters: EX
  size: 9
  vary: {shift: {x: [-5.5, -4.5], y: 1}}
decks:
  elsewhere: {vary: {shift: {x: [4.5, 5.5], y: 1}}}

steps:
  - train: {trials: 500}
  - test: {name: where taught}
  - test: {name: elsewhere, deck: elsewhere}
