title: XOR without A-units
about: >-
  Two inputs, as patches to the left and right of a marker that is always lit. With each photocell wired straight to
  a weight, the machine is one threshold unit, and no weights can tell "same" from "different". Compare
  xor-a-units. This is an exercise of ours, not an experiment on record.
seed: 1969

machine:
  association: {wiring: direct}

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
