"""The hardware, one module a device. It takes arrays and times, and knows nothing of SimPy or files."""
