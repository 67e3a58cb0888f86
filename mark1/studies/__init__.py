"""Many runs: sweeps, and the comparison with published results."""
