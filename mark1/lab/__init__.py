"""Running the Mark I: an operator, faults and a probe, as SimPy processes on one clock."""
