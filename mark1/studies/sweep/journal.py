"""A sweep's folder while it runs: a line for each finished run, so that it can be stopped and resumed."""

import json
from pathlib import Path

from mark1.errors import InputError, plain
from mark1.results.folder import check_free, file_name, writing
from mark1.studies.sweep.grid import Combination, Grid
from mark1.studies.sweep.order import Result

JOURNAL = "finished.jsonl"


class Journal:
    def __init__(self, folder: Path, grid: Grid) -> None:
        """Read what an earlier try finished. A folder that holds anything else is refused."""
        self.folder, self.path = folder, folder / JOURNAL
        self.combinations = {each.fingerprint: each for each in grid.combinations}
        self.finished: dict[tuple[str, int], Result] = {}
        if not self.path.is_file():
            check_free(folder)
            return
        with writing(self.path):
            lines = self.path.read_bytes().splitlines()
        self.finished = {result.key: result for result in map(_read, lines) if result}
        seeds = set(grid.seeds)
        if others := sum(mark not in self.combinations or seed not in seeds for mark, seed in self.finished):
            raise InputError(
                f"{plain(str(folder))} holds a different sweep: {others:,} of its runs are not in this one. The "
                "scenario, its files or the version of mark1 changed, or values or seeds were dropped. "
                "Choose a new folder."
            )

    def enter(self, result: Result) -> None:
        line = json.dumps([*result.key, result.measures, result.notes, result.beyond_mark1])
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            with self.path.open("a", encoding="ascii") as file:
                file.write(f"\n{line}")  # the break comes first, in case a crash cut the last line short
        if result.run:
            result.run.save(self.run_folder(self.combinations[result.key[0]], result.key[1]), report=False)

    def run_folder(self, combination: Combination, seed: int) -> Path:
        """Where a whole run is kept. Values can look alike in a file's name, so part of the fingerprint follows."""
        values = "_".join(map(str, combination.cells.values()))
        start = f"{file_name(values)}_{combination.fingerprint[:6]}_" if combination.cells else ""
        return self.folder / "runs" / f"{start}seed-{seed}"


def _read(line: bytes) -> Result | None:
    """A line that is cut short or damaged counts as a run not done."""
    try:
        mark, seed, measures, notes, beyond_mark1 = json.loads(line)
        return Result((str(mark), int(seed)), dict(measures), list(notes), bool(beyond_mark1))
    except (ValueError, TypeError):
        return None
