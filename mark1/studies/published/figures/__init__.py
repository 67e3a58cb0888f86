"""The figures of the record, and those of the 1958 paper."""
