title: A hidden layer learns XOR
about: >-
  Backpropagation, with a smooth sigmoid in place of the step, trains a hidden layer that moves the four points until
  a line parts them. Two hidden units are enough, but often settle in a wrong dip; four nearly always succeed.
  Step units can compute XOR if wired by hand, but they have no slope to learn by.
model: mlp

data: {gate: xor}
mlp: {hidden: 4, activation: sigmoid}

compare:
  widths: [1, 2, 3, 4]
  seeds: 100
  step_units: true
