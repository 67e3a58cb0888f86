"""What is worked out from a run: accuracy, the twin, the verdict, notes and tables."""
