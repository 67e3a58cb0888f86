title: Square against circle
about: >-
  The Mark I is often said to have scored 99.8% on squares and circles. We infer that the figure is the limit of
  a theoretical curve, for 500 A-units a response, in Fig. 11 of Rosenblatt's paper of 1958. The figures' size and
  placing, the training and the wiring are our assumptions.
seed: 1958

cards:
  classes:
    square: {shape: square, size: 10.6}       # equal areas, so that brightness is no clue
    circle: {shape: circle, size: 12}
  vary: {shift: 4}                            # anywhere that they stay whole

steps:
  - train: {trials: 5000}
  - test: {trials: 400}
