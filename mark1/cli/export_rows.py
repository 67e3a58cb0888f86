"""The rows that `mark1 export` writes for many runs, or for students' files."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from mark1.api.entry import load
from mark1.cli.export_inputs import is_scenario_file, read_homework, refuse_archive, refuse_links
from mark1.console.homework import marking
from mark1.console.homework.file import Answer, Homework
from mark1.console.panel import Data
from mark1.console.source import Source
from mark1.errors import InputError, plain
from mark1.studies.workers import TimedWorker

NOT_REACHED = "The export was interrupted before this was done."


class Rows:
    """A row for each path. It has the student's answers from the start, and gets its results from `fill`.

    `named` are the paths that the user typed. `task` is the scenario that was handed out, for files that do not say.
    """

    def __init__(self, paths: list[Path], named: list[Path], worker: TimedWorker, task: str = "") -> None:
        self.named, self.worker, self.task = named, worker, task
        self._files: dict[str, Homework] = {}
        self._marked: dict[tuple[str, str], marking.Marked] = {}  # many students leave a scenario as it was
        for path in paths:
            with suppress(InputError, OSError):  # `fill` meets the same error, and reports it
                refuse_links(path)
                if is_scenario_file(path):
                    self._files[str(path)] = read_homework(path)
        self._assignment, flags = marking.usual_assignment(self._files), marking.flags(self._files)
        self.rows: list[Data] = [{"run": str(path), "error": NOT_REACHED} for path in paths]
        for row in self.rows:
            if homework := self._files.get(row["run"]):
                row |= {"student": homework.student, "flags": " ".join(flags[row["run"]])} | self._answers(homework)

    def fill(self, row: Data, tables_folder: Path | None) -> None:
        """Whatever goes wrong is this row's error, and stops no other."""
        path, results = Path(row["run"]), Data(error=None)
        homework = self._files.get(row["run"])
        for answer in self._in_columns(homework) if homework else ():
            if answer.text and not answer.scenario:
                results[f"{answer.question} result"] = "No machine was kept with this answer."
            elif answer.scenario:
                with self._blamed(path, results, f"{answer.question} result"):
                    marked = self._mark(path, answer, answer.handed, keep_run=False)
                    results[f"{answer.question} result"] = marked.result
                    results[f"{answer.question} changes"] = _changes(answer, marked)
        with self._blamed(path, results, "error"):
            if not (path in self.named and path.is_dir()):
                refuse_links(path)
            if is_scenario_file(path):
                refuse_archive(path)
                homework = homework or read_homework(path)
                last = homework.answers[-1] if homework.answers else Answer()
                if homework.problem and not last.scenario:
                    raise InputError(f"{plain(str(path))}: {homework.problem}")
                marked = self._mark(path, last, last.handed or self.task, bool(tables_folder))
                run = marked.run
                results |= {"changes": _changes(last, marked)} | marked.row
            else:
                run = load(path)
                results |= run.summary_row()
            if run and tables_folder:
                run.export(tables_folder)
        row |= results

    def _in_columns(self, homework: Homework) -> list[Answer]:
        """The answers that have columns of their own. Those of another assignment would be taken for this one's."""
        is_usual = homework.assignment and homework.assignment.id == self._assignment
        return [answer for answer in homework.answers if answer.question and is_usual]

    def _answers(self, homework: Homework) -> Data:
        row: Data = {"answered": marking.last_change(homework)}
        for answer in (in_columns := self._in_columns(homework)):
            number = answer.question
            row |= {f"{number} answer": answer.text} | ({f"{number} seen": answer.seen} if answer.seen else {})
            row |= {f"{number} result": None, f"{number} changes": None}
        others = [answer for answer in homework.answers if answer.text and answer not in in_columns]
        texts = [f"{answer.question}: {answer.text}" if answer.question else answer.text for answer in others]
        return row | {"answers": "\n\n".join(texts), "changes": None}

    def _mark(self, path: Path, answer: Answer, task: str, keep_run: bool) -> marking.Marked:
        source = Source(answer.scenario)
        key = f"{source.name or path.name}\n{source.text}", task
        if keep_run:
            return self.worker.do(marking.marked, answer.scenario, task, path.name, True)
        if key not in self._marked:
            self._marked[key] = self.worker.do(marking.marked, answer.scenario, task, path.name, False)
        return self._marked[key]

    @contextmanager
    def _blamed(self, path: Path, results: Data, column: str) -> Iterator[None]:
        """Put any error into a column."""
        where = plain(str(path))
        try:
            yield
        except InputError as error:
            results[column] = str(error)
        except TimeoutError:
            results[column] = f"{where}: stopped after {self.worker.seconds} s. To see its end, use mark1 run."
        except OSError as error:
            results[column] = f"{where} cannot be read: {error.strerror}."
        except BrokenExecutor:
            results[column] = f"{where}: its run was killed, perhaps for want of memory."
        except Exception as error:
            results[column] = f"{where}: mark1 failed on it, with {plain(repr(error))}."


def _changes(answer: Answer, marked: marking.Marked) -> str:
    origin = Source(answer.scenario).origin
    if answer.task and origin != answer.task and marked.changes != "none":
        return f"began from {origin or 'another scenario'}, not {answer.task}; {marked.changes}"
    return marked.changes
