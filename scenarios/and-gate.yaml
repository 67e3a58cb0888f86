title: One neuron learns AND
about: >-
  The perceptron rule on four examples, small enough to check on paper. Each mistake adds the example to the
  weights, or takes it off, and so tilts the line. This is the textbook's exercise, not an experiment on the Mark I.
model: neuron

data: {gate: and}             # also or, nand, xor, or a truth table such as "0111"
neuron:
  rate: 1
  form: signed                # binary is the other form; they differ when the sum is exactly 0
