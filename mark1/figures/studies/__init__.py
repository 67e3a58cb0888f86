"""Figures of many runs, and those of the 1958 paper."""
