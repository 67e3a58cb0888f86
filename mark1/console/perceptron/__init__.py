"""The Mark I's own panel."""
