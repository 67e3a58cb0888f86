"""What has been published, set beside what the simulator does. docs/validation.md holds the results."""
