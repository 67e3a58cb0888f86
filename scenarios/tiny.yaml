title: Small enough for paper
about: >-
  A 3×3 retina, four A-units wired by hand and perfect parts, so that every weight is a whole number. Run it
  with --trace and check each correction. This is an exercise of ours, not an experiment on record.

machine:
  preset: ideal
  retina: {rows: 3, columns: 3}     # the cells are numbered   0 1 2
  association:                      #                          3 4 5
    threshold: 2                    #                          6 7 8
    wiring:
      - {excitatory: [0, 1, 2], inhibitory: [3]}
      - {excitatory: [0, 3, 6], inhibitory: [1]}
      - {excitatory: [0, 7], inhibitory: [5]}
      - {excitatory: [4, 6, 7], inhibitory: [8]}

cards:
  classes:
    T:
      bitmap: |
        XXX
        .X.
        .X.
    L:
      bitmap: |
        X..
        X..
        XXX

training: {order: listed}
steps:
  - train: {until: perfect}
  - test: {}
