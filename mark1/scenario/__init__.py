"""The frozen description of a run, and reading it from YAML."""
