"""What a marker is told of students' files: each answer with its machine's result, and whatever looks amiss."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from mark1.api.entry import perform
from mark1.api.run import Run
from mark1.console.changes import changes
from mark1.console.homework.file import Homework
from mark1.console.panel import Data
from mark1.console.source import Source
from mark1.console.untrusted import untrusted
from mark1.errors import quoted
from mark1.results.measures import measure_of
from mark1.wording import first_few

CELL_LENGTH = 32_767  # the most characters that Excel keeps in a cell
SHOWN = ("accuracy", "matched_accuracy", "accuracy_after", "test_accuracy", "rms_error", "test_rms_error")
SHOWN_WITH_NO_TEST = ("trials", "corrections")


@dataclass(frozen=True)
class Marked:
    row: Data  # the run's summary
    changes: str  # from the scenario that was handed out
    run: Run | None

    @property
    def result(self) -> str:
        """The run's accuracies, as `accuracy (old): 96.5%; accuracy (new): 99%`."""
        columns = [column for column in self.row if column.partition(": ")[0] in SHOWN and self.row[column] is not None]
        named = [self.row[column] for column in columns if column.startswith("accuracy: ")]
        if named and named[-1] == self.row.get("accuracy"):  # which only repeats the last test
            columns.remove("accuracy")
        columns = columns or [column for column in SHOWN_WITH_NO_TEST if column in self.row]
        return "; ".join(_in_words(column, self.row[column]) for column in columns)


def _in_words(column: str, value: object) -> str:
    measure, name = measure_of(column), column.partition(": ")[2]
    return f"{measure.label}{f' ({name})' if name else ''}: {measure.words(value)}"


def marked(scenario: str, task: str, name: str, keep_run: bool) -> Marked:
    """Run a student's scenario, which may name no file, and compare it with the `task` that was handed out."""
    source = Source(scenario)
    setup = untrusted(scenario, name)
    run = perform(replace(setup, name=source.name or setup.name))
    phrases = changes(Source(task).resolved if task else None, source.with_typed_seed(setup.scenario.resolved()))
    return Marked(run.summary_row(), "; ".join(phrases) or ("none" if task else ""), run if keep_run else None)


def usual_assignment(files: Mapping[str, Homework]) -> str | None:
    """The id of the assignment that most of the files are for."""
    return _commonest([homework.assignment.id for homework in files.values() if homework.assignment])


def flags(files: Mapping[str, Homework]) -> dict[str, list[str]]:
    """For each file, by its path, a sentence on each thing that the marker should look into."""
    usual, found = usual_assignment(files), defaultdict[str, list[str]](list)
    own = [each for each in files.values() if each.assignment and each.assignment.id == usual]
    names = {name for homework in own for name in homework.tasks}
    tasks = {name: _commonest([each.tasks[name] for each in own if name in each.tasks]) for name in names}
    for path, homework in files.items():
        found[path] += filter(None, [homework.problem])
        if not homework.student and any(each.student for each in files.values()):
            found[path].append("It names no student.")
        if homework.assignment and homework.assignment.id != usual:
            found[path].append(f"It is for another assignment, {quoted(homework.assignment.title)}.")
        elif unlike := [
            each for each in homework.answers if each.handed not in ("", tasks.get(each.task, each.handed))
        ]:
            named = [quoted(each.task) + f" in question {each.question}" * bool(each.question) for each in unlike]
            found[path].append(f"It was handed another version of {first_few(named)} than most files were.")
        elif usual and not homework.assignment and homework.student:
            found[path].append("It names no assignment, so an earlier version of the page made it.")
        if any(len(answer.text) > CELL_LENGTH for answer in homework.answers):
            found[path].append(f"An answer has over {CELL_LENGTH:,} characters, which Excel will cut short.")
    for path, others in _alike(files, _student):
        rivals = [files[other] for other in others if files[other] in own or not own]
        is_own = files[path] in own or not own
        is_latest = is_own and all(_last_change(files[path]) > _last_change(rival) for rival in rivals)
        order = " This one has the latest answer." if is_latest else ""
        found[path].append(f"The same student also handed in {first_few(others)}.{order}")
    for path, others in _alike(files, _answers):
        if copies := [other for other in others if _student(files[other]) != _student(files[path])]:
            found[path].append(f"Its answers are the same as those in {first_few(copies)}.")
    return found


def last_change(homework: Homework) -> str:
    """When an answer was last changed, by the student's clock, in the marker's time zone."""
    time = _last_change(homework)
    return f"{datetime.fromtimestamp(time / 1000):%Y-%m-%d %H:%M}" if time else ""


def _last_change(homework: Homework) -> float:
    return max((answer.time for answer in homework.answers), default=0)


def _commonest(values: list[str]) -> str | None:
    return Counter(values).most_common(1)[0][0] if values else None


def _student(homework: Homework) -> str:
    return " ".join(unicodedata.normalize("NFKC", homework.student).casefold().split())


def _answers(homework: Homework) -> tuple[str, ...]:
    return tuple(" ".join(answer.text.split()) for answer in homework.answers if answer.text.strip())


def _alike(files: Mapping[str, Homework], key: Callable[[Homework], Hashable]) -> Iterator[tuple[str, list[str]]]:
    """Each file that shares its key with others, and those others. An empty key is shared with none."""
    groups = defaultdict(list)
    for path, homework in files.items():
        groups[key(homework)].append(path)
    for shared, paths in groups.items():
        for path in paths if shared and len(paths) > 1 else ():
            yield path, [other for other in paths if other != path]
