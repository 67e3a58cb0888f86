title: Enough hidden units fit any continuous curve
about: >-
  Given enough units, a single hidden layer comes as close as you like to a continuous curve over a closed range (Cybenko,
  1989, and Hornik, 1991, as reported). That is a promise that such weights exist, and no recipe for them. Here
  backpropagation looks for them, with more and more units.
model: mlp

data: {curve: wave}           # also sine, bump, corner, and jump, which is not continuous
mlp: {hidden: 16}

compare:
  widths: [1, 2, 3, 4, 6, 16]
  seeds: 5                    # the best of these is drawn
