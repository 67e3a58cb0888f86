"""Why a machine failed, found by trying: one thing is changed at a time, on the same seeds."""
