title: Connectedness
about: >-
  Is the figure in one piece or two? These four differ only at their far ends. Minsky and Papert (Perceptrons, 1969)
  are reported to have proved that A-units which cannot see both ends never tell them apart, however many there are.
  Try --set machine.association.window=none. The cards and the window are our choices.
seed: 1969

machine:
  association: {window: 12}

cards:
  classes:
    one piece:
      - bitmap: |
          XXXXXXXXXXXXXXXXXX
          XX................
          XX................
          XX................
          XX................
          XXXXXXXXXXXXXXXXXX
          ................XX
          ................XX
          ................XX
          ................XX
          XXXXXXXXXXXXXXXXXX
      - bitmap: |
          XXXXXXXXXXXXXXXXXX
          ................XX
          ................XX
          ................XX
          ................XX
          XXXXXXXXXXXXXXXXXX
          XX................
          XX................
          XX................
          XX................
          XXXXXXXXXXXXXXXXXX
    two pieces:
      - bitmap: |
          XXXXXXXXXXXXXXXXXX
          XX..............XX
          XX..............XX
          XX..............XX
          XX..............XX
          XXXXXXXXXXXXXXXXXX
          ..................
          ..................
          ..................
          ..................
          XXXXXXXXXXXXXXXXXX
      - bitmap: |
          XXXXXXXXXXXXXXXXXX
          ..................
          ..................
          ..................
          ..................
          XXXXXXXXXXXXXXXXXX
          XX..............XX
          XX..............XX
          XX..............XX
          XX..............XX
          XXXXXXXXXXXXXXXXXX

steps:
  - train: {until: perfect, passes: 200}
  - test: {}
