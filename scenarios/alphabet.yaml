title: The alphabet on five lamps
about: >-
  Twenty-six letters in a fixed position, named by five R-units in a binary code. The Mark I is reported to
  have made no errors after 40 exposures of each letter (ONR Digital Computer Newsletter 12(3), July 1960).
  The typeface, its size and the wiring are our assumptions.
seed: 1960

cards:
  letters: A-Z

steps:
  - train: {passes: 40, until: perfect}
  - test: {}
