title: Horizontal against vertical bars
about: >-
  Bars anywhere on a retina whose edges wrap round, so that each class lights every cell equally often and no
  single cell gives a clue. Only the A-units, which see cells together, make it learnable: try
  --set machine.association.wiring=direct. The sources that we have give no result for it on the Mark I, and the
  bars' size, the training and the wiring are our assumptions.
seed: 1960

cards:
  classes:
    horizontal:
      bitmap: [XXXXXXXXXXXXXXXXXXXX, XXXXXXXXXXXXXXXXXXXX, XXXXXXXXXXXXXXXXXXXX, XXXXXXXXXXXXXXXXXXXX]
    vertical:
      bitmap: [XXXX, XXXX, XXXX, XXXX, XXXX, XXXX, XXXX, XXXX, XXXX, XXXX,
               XXXX, XXXX, XXXX, XXXX, XXXX, XXXX, XXXX, XXXX, XXXX, XXXX]
  vary: {shift: 10, wrap: true}

steps:
  - train: {trials: 1000}
  - test: {trials: 200}
