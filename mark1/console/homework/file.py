"""The file that a student hands in: records in comments, and then a copy of the last scenario for `mark1 run`.

A record is `# Key: JSON`. It is ASCII, in short lines that a backslash continues, so that it comes through mail and
course sites unchanged. A scenario in a record is packed, and a cut file still gives the records before the cut.
"""

import json
import re
from collections import defaultdict
from contextlib import suppress
from textwrap import wrap
from typing import Any

from pydantic import BaseModel, Field
from yaml.reader import Reader

from mark1.console.packing import pack, unpack
from mark1.readers.text import text_of

SCENARIOS = ("scenario", "handed")  # of an answer, which its record gives by number
WIDTH = 68  # of a record's lines, without their # and backslash
STUDENT = "# Student: "  # begins the file, in every release
OLD_ANSWER = "# >"  # began each line of the answers in 0.2.0, which had no other records
SHORTEST_WRAPPED = 50  # characters in a line that mail has wrapped
END = "# End of the homework. A copy of its last scenario follows."
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)  # what bad records raise
CUT = "The file is cut short or damaged, so answers may be missing."
EDITED = "The scenario at the end of the file was cut or changed after the download, which is ignored."


class Assignment(BaseModel, defer_build=True):
    id: str
    title: str


class Answer(BaseModel, defer_build=True):
    """The answer to a question of the guide or, where `question` is empty, to the one open question."""

    question: str = ""
    text: str = ""
    time: float = Field(default=0, ge=0, le=1e13)  # of its last change, in milliseconds since 1970
    versions: list[int] = []  # checksums of its texts in this and earlier files, by which the page merges two files
    scenario: str = ""  # that it was written beside
    task: str = ""  # the name of the scenario that was handed out for it
    handed: str = ""  # that scenario, as it was when the answer was written
    seen: str = ""  # for a prediction, the result that the student was then shown


class Homework(BaseModel, defer_build=True):
    student: str = ""
    assignment: Assignment | None = None
    answers: list[Answer] = []  # the last is to the open question, and has the scenario at the download
    problem: str = ""  # that was found in reading it

    @property
    def tasks(self) -> dict[str, str]:
        """The scenarios that were handed out, by name."""
        return {answer.task: answer.handed for answer in self.answers if answer.handed}


def written(homework: Homework) -> str:
    texts = (getattr(answer, key) for answer in homework.answers for key in SCENARIOS)
    scenarios = list(dict.fromkeys(["", *texts]))
    answers = [
        each.model_dump() | {key: scenarios.index(getattr(each, key)) for key in SCENARIOS} for each in homework.answers
    ]
    records = [
        ("Student", homework.student),
        ("Assignment", homework.assignment and homework.assignment.model_dump()),
        *(("Answer", answer) for answer in answers),
        *(("Scenario", pack(text)) for text in scenarios[1:]),
    ]
    lines = (wrap(f"{key}: {json.dumps(value)}", WIDTH, drop_whitespace=False) for key, value in records)
    return "".join("# " + "\\\n# ".join(parts) + "\n" for parts in lines) + f"{END}\n{homework.answers[-1].scenario}"


def read(content: bytes) -> Homework:
    """Whatever can be read of a file. One that is not homework is taken as a scenario that no student has signed."""
    text = re.sub(r"\r*\n|\r", "\n", text_of(content))
    tidied = "\n".join(line.rstrip() for line in text.replace("\xa0", " ").split("\n"))  # as after a web form
    if "\n# Assignment: {" not in tidied:
        return _read_old(text)
    heading, ended, copy = tidied.partition(f"\n{END}\n")
    homework = Homework(problem=CUT)
    with suppress(*DAMAGE):
        _fill(homework, _records(heading))
        if ended and homework.answers[-1].scenario:
            homework.problem = "" if _letters(homework.answers[-1].scenario) in _letters(copy) else EDITED
    return homework


def scenario_in(content: bytes) -> bytes | str:
    """The last scenario of a homework file, or all of any other file, such as one that has been edited since."""
    homework = read(content)
    return homework.answers[-1].scenario if homework.student and not homework.problem else content


def _records(heading: str) -> dict[str, list[Any]]:
    """The values of each key. A damaged one is None, so that the others keep their numbers."""
    found = defaultdict[str, list[Any]](list)
    for key, stated in re.findall(r"^# (\w+): (.*)", re.sub(r"\\\n+# ", "", heading), re.MULTILINE):
        found[key].append(None)
        with suppress(*DAMAGE):
            found[key][-1] = unpack(json.loads(stated)) if key == "Scenario" else json.loads(stated)
    return found


def _fill(homework: Homework, records: dict[str, list[Any]]) -> None:
    """Fill in the homework. A missing or damaged record raises, but only after every whole answer is taken."""
    scenarios = {number: text for number, text in enumerate(records["Scenario"], 1) if text}
    homework.student = str(records["Student"][0] or "")
    homework.assignment = Assignment.model_validate(records["Assignment"][0])
    by_name: dict[str, int] = next(filter(None, records["Tasks"]), {})  # where 0.3.0 listed what was handed out
    numbers = set()
    for answer in filter(None, records["Answer"]):
        own = {"scenario": answer["scenario"], "handed": answer.get("handed", by_name.get(answer["task"], 0))}
        homework.answers.append(Answer.model_validate(answer | {key: scenarios.get(own[key], "") for key in own}))
        numbers |= set(own.values())
    if None in records["Answer"] + records["Scenario"] + records["Tasks"] or numbers - {0, *scenarios}:
        raise ValueError("a record is damaged")


def _letters(text: str) -> str:
    """A text's ASCII letters and digits, which no change of encoding or line length alters."""
    return re.sub(r"[^A-Za-z0-9]", "", text)


def _read_old(text: str) -> Homework:
    """Read a file of 0.2.0, or a plain scenario.

    Mail may have wrapped a long line, so an unmarked line after one is joined to it, unless it begins the scenario.
    """
    lines = Reader.NON_PRINTABLE.sub("", text).splitlines()
    marks = (STUDENT.strip(), OLD_ANSWER)
    last_marked = max((number for number, line in enumerate(lines) if line.startswith(marks)), default=0)
    heading, scenario, may_continue = list[str](), list[str](), False
    for number, line in enumerate(lines):
        continues = may_continue and (number < last_marked or not re.match(r"#|[\w-]+:|\{|---", line))
        if line.startswith(marks):
            heading.append(line)
        elif continues:
            heading[-1] += f" {line}"
        else:
            scenario.append(f"{line}\n")
        may_continue = (continues or line.startswith(marks)) and len(line) > SHORTEST_WRAPPED
    student = next((line[len(STUDENT) :].strip() for line in heading if line.startswith(STUDENT)), "")
    answers = "\n".join(line[len(OLD_ANSWER) + 1 :] for line in heading if line.startswith(OLD_ANSWER))
    return Homework(student=student, answers=[Answer(text=answers, scenario="".join(scenario))])
