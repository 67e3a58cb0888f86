title: Classes without a teacher
about: >-
  Nobody says which mark is which: the machine reinforces its own answer, whatever it is. The Mark I is reported to have
  had this mode, and decay is in Rosenblatt's theory of 1958, but we have no result of either to compare with. Here two
  classes form on about half of the wirings without decay, and on nearly all with it. The marks, the gamma system and
  the wiring are our assumptions, and the decay time is chosen to show the effect.
seed: 1958

cards:
  size: 6
  classes:
    left: {shape: square, vary: {shift: {x: [-7, -3], y: 7}}}      # anywhere within its own half
    right: {shape: square, vary: {shift: {x: [3, 7], y: 7}}}

training: {rule: spontaneous, system: gamma}    # under alpha, one answer swallows every card
steps:
  - train: {trials: 1000}
  - test: {name: without decay}
  - reset: weights
  - set: {machine.potentiometers.decay_time: 2 min}
  - train: {trials: 1000}
  - set: {machine.potentiometers.decay_time: none}                 # or the weights would fade during the test
  - test: {name: with decay}
