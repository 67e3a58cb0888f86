title: A worn machine's working week
about: >-
  Five days of a test, a lesson and another test, while parts fail at random and are mended some hours later. Each
  night takes something away, and each lesson trains around whatever is broken. We know of no record of how often the
  real machine failed: every rate here is our assumption.
seed: 1960

cards:
  letters: A-H
  vary: {shift: 1}

steps:
  - repeat:
      times: 5
      every: 1 day
      steps:
        - test: {name: morning}
        - train: {for: 40 min}
        - test: {name: after the lesson}

faults:
  - {kind: stuck-motor, count: 20, about_every: 12 h, lasts: 8 h}
  - {kind: reversed-motor, count: 5, about_every: 2 days, lasts: 1 day}
  - {kind: dead-unit, count: 40, about_every: 12 h, lasts: 10 h}
  - {kind: stuck-photocell, count: 6, about_every: 1 day, lasts: 10 h}
  - {kind: dim-lamp, share: 25%, about_every: 2 days, lasts: 5 h}
  - {kind: jolt, size: 0.8, about_every: 12 h}
