title: Kussul's perceptron on MNIST (2001, far larger than the Mark I)
about: >-
  Rosenblatt's design made larger, on handwritten digits, after Kussul, Baidyk, Kasatkina and Lukovich (IJCNN 2001,
  pp. 1516-1520), who document 451 errors in 10,000 with 8,000 A-units. The paper does not say how it made the digits
  black and white: the crop, the retina's threshold and the order are fitted to its table. It needs MNIST as
  mnist.npz in the working folder, or --set cards.dataset=PATH.
seed: 2001

machine:
  preset: ideal
  retina: {threshold: 0.25}
  association: {units: 8000, excitatory: 3, inhibitory: 3, threshold: 3}
  potentiometers: {end_stops: [0, none]}
  response: {coding: one-hot, source_sets: shared, decision: largest}

cards: {dataset: mnist.npz, crop: 20}

training: {handicap: 10%, order: listed}
steps:
  - train: {passes: 10}
  - test: {}
