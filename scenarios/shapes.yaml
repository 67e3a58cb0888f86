title: Four shapes
about: >-
  A square, a ring, a triangle and a cross, each moved, turned and resized a little at every showing. Two
  R-units name them in a binary code. This is an exercise of ours, not an experiment on record.
seed: 1960

cards:
  size: 14
  classes:
    square: {shape: square}
    ring: {shape: ring}
    triangle: {shape: triangle}
    cross: {shape: cross}
  vary: {shift: 1, rotate: 8, scale: 8%}

steps:
  - train: {trials: 3000}
  - test: {trials: 400}
