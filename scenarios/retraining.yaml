title: How often to retrain?
about: >-
  A trained machine is kept in service for a week while its weights decay and creep, and is given five minutes of
  training every eight hours. Sweep steps.1.repeat.every to weigh the accuracy against the operator's time. The rates
  of decay and creep are our assumptions.
seed: 1960

machine:
  association: {units: 240}
  potentiometers:
    decay_time: 24 h
    creep_spread: 0.15 per hour

cards:
  letters: EX
  size: 16
  vary: {shift: 2}

steps:
  - train: {for: 25 min}
  - repeat:
      for: 7 days
      every: 8 h
      steps:
        - train: {for: 5 min}

probe: {samples: 20}          # of each step
