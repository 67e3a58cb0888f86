title: A second typeface
about: >-
  The alphabet is learned in one typeface, and then a second is added. A US Navy photo caption of 24 June 1960
  documents 85% for the Mark I after such a change. Both typefaces, their exact placing, the further training
  and the wiring are our assumptions.
seed: 1960

cards:
  letters: A-Z
decks:
  serif: {typeface: serif}
  both: {typeface: [sans, serif]}

steps:
  - train: {passes: 40}
  - test: {name: serif unseen, deck: serif}
  - train: {deck: both, passes: 40}
  - test: {deck: both, passes: 4}
