"""Make the stored run that test_kept_run.py opens: python -m tests.results.kept_run

Once a format is released, its kept run never changes. A new format gets a new folder beside it.
"""

import contextlib
import shutil
import tempfile
from pathlib import Path

import mark1
from mark1.results.storage import FORMAT
from tests.readers.drawing import drawn

SCENARIO = {
    "title": "A kept run",
    "machine": {
        "association": {"units": 48},
        "potentiometers": {"decay_time": "8 h", "decay_spread": "10%", "retention": [["1 h", "90%"]]},
    },
    "cards": {"folder": "cards", "hold_out": "25%"},
    "probe": {"samples": 5},
    "steps": [
        {"train": {"passes": 5}},
        {"fault": {"kind": "dead-unit", "units": [3]}},
        {"wait": "1 h", "name": "rest", "steps_back": 2},
        "test",
    ],
}


def main():
    folder = Path(__file__).resolve().with_name(f"format_{FORMAT}")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for figure in "FO":
            Path("cards", figure).mkdir(parents=True)
            for number in range(4):
                drawn(figure).rotate(4 * number - 6, fillcolor=255).save(f"cards/{figure}/{number}.png")
        run = mark1.run(SCENARIO)
    shutil.rmtree(folder, ignore_errors=True)
    run.save(folder, report=False)


if __name__ == "__main__":
    main()
