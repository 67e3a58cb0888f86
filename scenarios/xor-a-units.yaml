title: XOR with A-units
about: >-
  The cards of xor-direct, on our usual model of the machine. Some of its random A-units see both inputs, and that is
  enough: XOR was not a limit of the Mark I. The inputs are patches beside a marker because a blank card or a single
  cell would fire no A-unit. This is an exercise of ours, not an experiment on record.
seed: 1969

cards:
  classes:
    same:
      - bitmap: |
          ......XXXX......
          ......XXXX......
          ......XXXX......
          ......XXXX......
      - bitmap: |
          XXXX..XXXX..XXXX
          XXXX..XXXX..XXXX
          XXXX..XXXX..XXXX
          XXXX..XXXX..XXXX
    different:
      - bitmap: |
          ......XXXX..XXXX
          ......XXXX..XXXX
          ......XXXX..XXXX
          ......XXXX..XXXX
      - bitmap: |
          XXXX..XXXX......
          XXXX..XXXX......
          XXXX..XXXX......
          XXXX..XXXX......

steps:
  - train: {until: perfect, passes: 200}
  - test: {}
