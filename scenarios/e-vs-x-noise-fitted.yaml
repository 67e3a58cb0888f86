title: E against X, with noise, fitted
about: >-
  The perceptron that noise left unaffected: the scenario e-vs-x-noise, with fitted wiring, letter height, movement
  and noise. For the other, which fell to about 75%, the search found 6 excitatory wires and no inhibitory ones.
  These values were chosen by a search (mark1 fit) to meet the record, and are not history.
seed: 1960

machine:
  preset: fitted              # fitted: wires, threshold and window
  association: {units: 240}
  # For the other perceptron, which is fitted too, use this line instead:
  # association: {units: 240, excitatory: 6, inhibitory: 0, threshold: 1}

cards:
  classes:
    E: {letter: E, size: 17}  # fitted
    X: {letter: X, size: 17}  # fitted
  vary:
    shift: 1.2                # fitted
    noise: 16%                # fitted

steps:
  - train: {trials: 1000}
  - test: {trials: 200}
