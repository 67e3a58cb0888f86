"""The station: it runs the desk in a worker thread, one job at a time, and tells each page what has changed."""

import asyncio
import operator
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, TypeVar

from mark1.console import frames
from mark1.console.desk import Desk, View

T = TypeVar("T")

FRAME_S = 1 / 60
LONGEST_FRAME_S = 0.25  # a laptop that has slept does not catch up
SAMPLES_AT_ONCE = 100


@dataclass(eq=False)
class Watcher:
    """An open page."""

    stale: asyncio.Event = field(default_factory=asyncio.Event)
    news: dict[str, Any] = field(default_factory=dict)  # for this page alone

    def tell(self, **news: Any) -> None:
        self.news |= news
        self.stale.set()


class Station:
    def __init__(self, desk: Desk) -> None:
        self.desk, self.view = desk, desk.view()
        self._watchers: set[Watcher] = set()
        self._turn = asyncio.Lock()
        self._stirred = asyncio.Event()
        self._ticked = time.monotonic()

    async def work(self, job: Callable[[Desk], T]) -> T:
        """Let a job have the desk. Whatever comes of it, every page is then shown the desk as it is."""

        def run() -> T:
            self._keep_time()
            try:
                return job(self.desk)
            finally:
                self.view = self.desk.view()

        async with self._turn:
            try:
                return await asyncio.to_thread(run)
            finally:
                self._stirred.set()
                for watcher in self._watchers:
                    watcher.stale.set()

    def _keep_time(self) -> None:
        before, self._ticked = self._ticked, time.monotonic()
        if self.desk.transport.moving:
            self.desk.transport.tick(min(LONGEST_FRAME_S, self._ticked - before))

    async def drive(self) -> None:
        """Keep the desk going for as long as it has anything to do."""
        while True:
            began = time.monotonic()
            if await self.work(lambda desk: desk.transport.look_ahead()):
                await asyncio.sleep(FRAME_S - (time.monotonic() - began))
            else:
                self._stirred.clear()
                await self._stirred.wait()
                await asyncio.sleep(FRAME_S)  # the answer to the action goes out first

    async def updates(self, watcher: Watcher) -> AsyncGenerator[frames.Data, None]:
        """What a page lacks, each time that it lacks anything. A slow page misses frames, and nothing queues up."""
        self._watchers.add(watcher)
        watcher.stale.set()
        known = View({}, [], (), {})
        try:
            while await watcher.stale.wait():
                watcher.stale.clear()
                view, news, watcher.news = self.view, watcher.news, {}
                kept = _shared_length(known.samples, view.samples)
                samples = view.samples[: kept + SAMPLES_AT_ONCE]
                if len(samples) < len(view.samples):
                    watcher.stale.set()
                news |= {"layout": view.layout} if view.layout is not known.layout else {}
                news |= {"timeline": view.timeline} if view.timeline is not known.timeline else {}
                if news or view.frame != known.frame or not kept == len(samples) == len(known.samples):
                    known, fresh = replace(view, samples=samples), list(map(frames.sample, samples[kept:]))
                    yield news | {"kept": kept, "samples": fresh, "frame": view.frame}
        finally:
            self._watchers.remove(watcher)


def _shared_length(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items at the start of both are the very same."""
    return sum(takewhile(bool, map(operator.is_, one, other)))
