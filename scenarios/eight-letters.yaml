title: Eight letters in random positions
about: >-
  The Mark I is reported to have learned eight block letters in random positions (Principles of Neurodynamics,
  1961). Which letters, their size, how far they move, the length of training and the wiring are our assumptions.
seed: 1960

cards:
  letters: A-H
  vary: {shift: 3}            # about as far as they can go and stay whole on the retina

steps:
  - train: {trials: 5000}
  - test: {trials: 400}
