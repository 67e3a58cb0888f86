title: The convergence theorem, measured
about: >-
  If a line parts the classes with a margin γ, and no example is further than R from the origin, the rule makes at
  most (R/γ)² updates. Block and Novikoff are reported to have published proofs in 1962. The number of inputs is
  not in the bound, as the comparison over generated sets shows.
model: neuron

data:
  generated: {points: 200, dimensions: 2, margin: 0.05}
neuron: {bias: false}         # so that R and γ can be drawn on the page, with no third axis for the bias

compare:
  bound: true
  margins: [0.4, 0.2, 0.1, 0.05, 0.025]
  dimensions: [2, 10, 100, 1000]
