title: Enough hidden units fit any continuous curve
about: >-
  One hidden layer can approximate any continuous function on a compact domain (Cybenko, 1989, and Hornik, 1991, as
  reported). The theorems say neither how many units it takes nor how to find the weights. Here backpropagation
  looks for them, with more and more units.
model: mlp

data: {curve: wave}           # also sine, bump, corner, and jump, which is not continuous
mlp: {hidden: 16}

compare:
  widths: [1, 2, 3, 4, 6, 16]
  seeds: 5                    # the best of these is drawn
