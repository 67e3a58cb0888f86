"""What only makes a run quick. It gives exactly what the operator gives, so a first reading can skip it."""
