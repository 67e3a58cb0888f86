title: One neuron cannot learn XOR
about: >-
  No line parts (0, 1) and (1, 0) from (0, 0) and (1, 1), so the updates undo each other and the weights come
  back to where they were. Of the 16 gates of two inputs, only XOR and its opposite fail. This is a limit of one
  threshold unit on raw inputs: with its layer of A-units, the Mark I can learn XOR.
model: neuron

data: {gate: xor}
compare: {gates: true}
