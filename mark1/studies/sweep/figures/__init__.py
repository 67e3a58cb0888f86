"""The figures of a sweep."""

KINDS = {
    "means": "Each measure for each scenario or setting that was tried.",
    "time": "Accuracy over time, on a fixed sample of test cards, for each combination.",
    "map": "One measure as a colour, over the values of two settings.",
}
