"""What can be worked out without running anything: Rosenblatt's formulas, Cover's count, and separability."""
