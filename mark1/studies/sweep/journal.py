"""A sweep's folder while it runs: a line for each finished run, so that it can be stopped and resumed."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mark1.errors import InputError, plain
from mark1.results.folder import DRAFT, JOURNAL, check_free, file_name, writing
from mark1.studies.sweep.grid import Combination, Grid
from mark1.studies.sweep.one_run import Result

LOCK = f"{DRAFT}lock"


class Journal:
    def __init__(self, folder: Path, grid: Grid) -> None:
        """Read what an earlier try finished. A folder that holds another sweep is refused."""
        self.folder, self.path = folder, folder / JOURNAL
        self.combinations = {each.fingerprint: each for each in grid.combinations}
        with writing(self.path):
            self.path.touch()  # from now on, no other command takes the folder for an empty one
            self.finished = finished_in(self.path.read_bytes())
        seeds = set(grid.plan.seeds)
        if others := sum(mark not in self.combinations or seed not in seeds for mark, seed in self.finished):
            raise self.different(
                f"{others:,} of its runs are not in this one. The scenario, its files, your functions or the version "
                "of mark1 changed, or values or seeds were dropped"
            )

    def different(self, reason: str) -> InputError:
        return InputError(f"{plain(str(self.folder))} holds a different sweep: {reason}. Choose a new folder.")

    def enter(self, result: Result) -> None:
        line = json.dumps(
            [*result.key, result.measures, result.notes, result.beyond_mark1, result.curve, result.checksum]
        )
        with writing(self.folder), self.path.open("a", encoding="ascii") as file:
            file.write(f"\n{line}")  # the break comes first, in case a crash cut the last line short
        if result.run:
            result.run.save(self.run_folder(self.combinations[result.key[0]], result.key[1]), report=False)

    def run_folder(self, combination: Combination, seed: int) -> Path:
        """Where a whole run is kept. Values can look alike in a file's name, so part of the fingerprint follows."""
        values = "_".join(map(str, combination.cells.values()))
        start = f"{file_name(values)}_{combination.fingerprint[:6]}_" if combination.cells else ""
        return self.folder / "runs" / f"{start}seed-{seed}"


@contextmanager
def locked_journal(folder: Path, grid: Grid) -> Iterator[Journal]:
    """The journal of a folder that no other sweep can use meanwhile. A killed sweep's lock is freed with it."""
    from filelock import FileLock, Timeout

    path, lock = folder / JOURNAL, FileLock(folder / LOCK, timeout=0)
    with writing(folder):
        if not path.is_file():
            check_free(folder)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            message = "is in use by a sweep that is still running. Wait for it, or choose a new folder."
            raise InputError(f"{plain(str(folder))} {message}") from None
    try:
        yield Journal(folder, grid)
    finally:
        with suppress(OSError):
            if not path.stat().st_size:
                path.unlink()
        with suppress(OSError):
            (folder / LOCK).unlink()  # Windows refuses this, and removes it on release
        lock.release()


def finished_in(journal: bytes) -> dict[tuple[str, int], Result]:
    return {result.key: result for result in map(_read, journal.splitlines()) if result}


def _read(line: bytes) -> Result | None:
    """A line that is cut short or damaged counts as a run not done."""
    try:
        mark, seed, measures, notes, beyond_mark1, *more = json.loads(line)
        return Result((str(mark), int(seed)), dict(measures), list(notes), bool(beyond_mark1), *more)
    except (ValueError, TypeError):
        return None
