"""A student's file: the scenario of a demonstration, under comments that hold a name and answers."""

import re
import time
from pathlib import Path

import yaml

from mark1.api.run import Run
from mark1.console.untrusted import untrusted
from mark1.errors import InputError, plain
from mark1.scenario import limits
from mark1.scenario.yaml_tree import lines_of

STUDENT = "# Student: "
ANSWER = "# > "  # begins each line of the answers
NOT_YAML = yaml.reader.Reader.NON_PRINTABLE
PATIENCE_S = 60  # for one student's run


def written(student: str, answers: str, scenario: str) -> str:
    lines = [STUDENT + " ".join(student.split()), *(ANSWER + line for line in answers.splitlines())]
    return "".join(f"{NOT_YAML.sub('', line)}\n" for line in lines) + scenario


def files_in(folder: Path) -> list[Path]:
    """All the files under a folder, if any of them is named as a scenario. A course site may add .txt to the name."""
    paths = sorted(filter(Path.is_file, folder.rglob("*")), key=lambda path: path.as_posix().casefold())
    files = [path for path in paths if not re.search(r"(^|/)(\.|__MACOSX)", path.relative_to(folder).as_posix())]
    return files if any(re.search(r"\.ya?ml(\.txt)?$", file.name.lower()) for file in files) else []


def heading(path: Path) -> dict[str, str]:
    """The `student` and the `answers`, which can be read even if the scenario is bad."""
    return heading_in(_contents(path))


def heading_in(content: bytes) -> dict[str, str]:
    lines = lines_of(content)
    student = next((line.removeprefix(STUDENT) for line in lines if line.startswith(STUDENT)), "")
    answers = [line[len(ANSWER) :] for line in lines if line.startswith(ANSWER.strip())]
    return {"student": student, "answers": "\n".join(answers)}


def scenario_in(content: bytes | str) -> str:
    return "".join(f"{line}\n" for line in lines_of(content) if not line.startswith((STUDENT, ANSWER.strip())))


def run(path: Path) -> Run:
    """Run a student's file. It may name no other file, and must end in good time."""
    give_up = time.monotonic() + PATIENCE_S

    def watch(what: str, done: int, total: int) -> None:
        if time.monotonic() > give_up:
            raise InputError(f"{plain(path.name)}: stopped after {PATIENCE_S} s. To see its end, use mark1 run.")

    ready = untrusted(_contents(path), path.name)
    ready.name = path.stem
    return ready.run(None, watch)


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{plain(path.name)}: cannot be read: {error.strerror}.") from None
