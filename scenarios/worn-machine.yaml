title: A worn machine's working week
about: >-
  Five days with a lesson each, while parts fail at random and are repaired some hours later. Faults cost accuracy
  between lessons, and each lesson trains around whatever is broken. We know of no record of how often the real
  machine failed: every rate here is our assumption.
seed: 1960

cards:
  letters: A-H
  vary: {shift: 1}

steps:
  - repeat:
      times: 5
      steps:
        - train: {for: 40 min}
        - test: {name: after the lesson}
        - wait: 23 h
        - test: {name: next morning}

probe: {samples: 80}          # of each step

faults:
  - {kind: stuck-motor, count: 20, about_every: 12 h, lasts: 8 h}
  - {kind: reversed-motor, count: 5, about_every: 2 days, lasts: 1 day}
  - {kind: dead-unit, count: 40, about_every: 12 h, lasts: 10 h}
  - {kind: stuck-photocell, count: 6, about_every: 1 day, lasts: 10 h}
  - {kind: dim-lamp, share: 25%, about_every: 2 days, lasts: 5 h}
  - {kind: jolt, size: 0.8, about_every: 12 h}
