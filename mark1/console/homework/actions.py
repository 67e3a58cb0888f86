"""The session's actions for homework. The page keeps the answers, and sends them only to have the file made."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any

from pydantic import Field

from mark1.console.constants import HOMEWORK_BYTES
from mark1.console.homework import file
from mark1.console.homework.file import Answer, Assignment, Homework
from mark1.console.panel import Data, action, unpacked
from mark1.console.source import Source
from mark1.errors import InputError
from mark1.results.folder import file_name
from mark1.scenario.yaml_text import yaml_text


@action
def present_work(session: Any, tasks: list[str]) -> Data:
    """The demonstration as it is now, to be kept with an answer. `tasks` are the scenarios handed out for that."""
    return asdict(session.work()) | _task(session, session.source, tasks)


def _task(session: Any, source: Source, tasks: list[str] | None) -> Data:
    """The scenario against which work is marked. Work from before a rebuild keeps the one that it began as."""
    if source.handed and source.handed != session.original(source.origin):
        return {"task": source.origin, "handed": yaml_text(source.handed)}
    task = tasks[0] if tasks and source.origin not in tasks else source.origin
    return {"task": task, "handed": yaml_text(original)} if (original := session.original(task)) else {}


@action
def hand_in(session: Any, student: str, assignment: Data, answers: list[Data]) -> Data:
    """Make the file to hand in. The open question gets the present machine."""
    homework = Homework(student=student, assignment=Assignment.model_validate(assignment))
    for stated in answers:
        answer = Answer.model_validate(stated)
        answer.scenario = answer.scenario if answer.question else session.work().text
        if answer.scenario and not (answer.question and answer.handed):  # 0.3.0 did not keep it with an answer
            answer = answer.model_copy(update=_task(session, Source(answer.scenario), stated.get("tasks")))
        homework.answers.append(answer)
    text = file.written(homework)
    if len(text) > HOMEWORK_BYTES:
        raise InputError("This file would pass the limit of 10 MB. Shorten the longest answer.")
    return {"name": f"{file_name(student)}.yaml", "text": text}


@action
def read_homework(session: Any, data: Annotated[str, Field(max_length=2 * HOMEWORK_BYTES)]) -> Data:
    """Read a homework file, given in base64. Each answer's scenario is in the form that `present_work` gives."""
    homework = file.read(unpacked(data))
    stated = homework.model_dump()
    for answer in stated["answers"]:
        source = Source(answer.pop("scenario"))
        work = {"name": source.name, "origin": source.origin, "about": source.noted("about"), "worked_on": True}
        work |= {key: answer.pop(key) for key in ("task", "handed")}
        answer["work"] = work | {"text": source.content} if source.content else None
    return stated


HOMEWORK: dict[str, Callable[..., Any]] = {each.__name__: each for each in (present_work, hand_in, read_homework)}
