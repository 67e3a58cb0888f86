title: Two typefaces at once
about: >-
  The Mark I is reported to have failed to learn 26 letters in two typefaces at once (Principles of
  Neurodynamics, 1961). This machine learns them. Try --set cards.vary.shift=0.25, for cards that are put up a
  little out of place. The typefaces, their exact placing and the wiring are our assumptions.
seed: 1960

cards:
  letters: A-Z
  typeface: [sans, serif]

steps:
  - train: {passes: 40}
  - test: {passes: 4}
