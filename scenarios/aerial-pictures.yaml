title: Simplified aerial pictures
about: >-
  The abstract of Murray's paper in Photogrammetric Engineering (1961) documents that the Mark I learned
  simplified aerial pictures from few examples. We have not seen its pictures. These outlines, their placing,
  the ten examples of each and the wiring are our assumptions. For the wiring fitted to the record, add
  --set machine.preset=fitted.
seed: 1961

cards:
  classes:
    aircraft:
      bitmap: |
        .....XX.....
        .....XX.....
        ....XXXX....
        ..XXXXXXXX..
        XXXXXXXXXXXX
        XXX..XX..XXX
        .....XX.....
        .....XX.....
        .....XX.....
        ....XXXX....
        ...XXXXXX...
        ...XX..XX...
    storage tanks:
      bitmap: |
        .XX......XX.
        XXXX....XXXX
        XXXX....XXXX
        .XX......XX.
        ............
        ............
        ............
        ............
        .XX......XX.
        XXXX....XXXX
        XXXX....XXXX
        .XX......XX.
  vary: {shift: 2, rotate: 180, noise: 2%}    # any heading, on speckled ground
  copies: 10                                  # the examples; the test places its own

steps:
  - train: {until: perfect}
  - test: {trials: 200}
