"""Runs the Mark I through time: the operator, faults and the probe, as SimPy processes."""
