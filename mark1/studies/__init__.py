"""Whatever takes more than one run: sweeps, and checks against the literature."""
