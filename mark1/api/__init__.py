"""The Python interface: running, loading, and the `Run` that both give."""
