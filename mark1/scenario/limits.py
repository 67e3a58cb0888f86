"""The kinds of table that are read, and the sizes past which input is refused. See docs/settings.md."""

from mark1.wording import SECONDS

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_ENDINGS = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", *WORKBOOKS)
FILE_BYTES = 1_000_000
NESTING = 50
NODES = 1_000_000
PICTURE_PIXELS = 80_000_000
MEMORY_BYTES = 2_000_000_000
RUN_BYTES = 4_000_000_000  # of a stored run's arrays: its samples, and its cards or table
INDEX_BYTES = 200_000_000  # of a stored run's run.json
CLASSES = 256
STEPS = 10_000  # with every repeat written out
CURVE_POINTS = 10_000
TRIALS = 1_000_000_000
FAULTS = 100_000  # expected occurrences in one run
YEAR = SECONDS["years"]
MACHINE_TIME = 200 * YEAR


def memory() -> str:
    """The memory limit in words. A browser's tab lowers it."""
    return f"{MEMORY_BYTES / 1e9:g} GB"
