"""Plots, animations and the report, drawn from results alone."""
