"""Where many runs are done: on this computer's cores, or on a Dask cluster. joblib drives both."""

import os
import pkgutil
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, wait
from contextlib import closing, contextmanager, nullcontext
from typing import Any, TypeVar

from mark1.api.interrupts import ignored
from mark1.errors import InputError, needs_extra, plain, quoted
from mark1.version import __version__

T = TypeVar("T")
CONNECTING = 5  # seconds for a scheduler to answer, and again for a first worker to join it


def check_jobs(jobs: object) -> None:
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs: {quoted(jobs)} is not a number of processes. Give 1 or more, or leave it out.")


@contextmanager
def shared_out(
    perform: Callable[[Any], T], orders: Sequence[Any], jobs: int | None = None, scheduler: str | None = None
) -> Iterator[Iterator[T]]:
    """Each order's result, as soon as it is ready. Leaving early stops the rest."""
    if not orders or (jobs == 1 and not scheduler):
        yield map(perform, orders)
        return
    import joblib

    with _cluster(scheduler) if scheduler else _cores(min(jobs or joblib.cpu_count(), len(orders))):
        parallel = joblib.Parallel(return_as="generator_unordered")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r".*\btasks (have been successfully executed|which were still)")
            warnings.filterwarnings("ignore", "A worker stopped while")  # loky has replaced it, and no job is lost
            try:
                with nullcontext() if scheduler else ignored():  # local workers are started by this call
                    coming = parallel(map(joblib.delayed(perform), orders))
                with closing(coming):
                    yield coming
            except BrokenExecutor:
                raise InputError("a worker was killed, perhaps for want of memory. Try fewer jobs.") from None


class TimedWorker:
    """A process that does one job at a time. Killing it is the one way to stop a job, whatever that is doing."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._executor: Any = None

    def do(self, perform: Callable[..., T], *arguments: Any) -> T:
        """Give a job's result. Raise TimeoutError if it is late, or BrokenExecutor if the process dies."""
        from joblib.externals.loky import ProcessPoolExecutor

        try:
            if not self._executor:
                with ignored():
                    self._executor = ProcessPoolExecutor(1, initializer=_start_worker, initargs=(os.getpid(),))
                    started = self._executor.submit(callable, perform)  # which imports the job's module
                started.result()
            job, deadline = self._executor.submit(perform, *arguments), time.monotonic() + self.seconds
            while not wait([job], 0.1).done:  # in short waits, since Ctrl-C cannot end one on Windows
                if time.monotonic() > deadline:
                    raise TimeoutError
            result: T = job.result()
        except (TimeoutError, BrokenExecutor):
            self.close()
            raise
        return result

    def close(self) -> None:
        """Kill the process. The next job starts another."""
        if self._executor:
            self._executor.shutdown(kill_workers=True)
            self._executor = None


def _cores(count: int) -> Any:
    import joblib

    start = {"initializer": _start_worker, "initargs": (os.getpid(),)}
    return joblib.parallel_config("loky", n_jobs=count, inner_max_num_threads=1, **start)


def _start_worker(parent: int) -> None:
    """Ctrl-C reaches every process in a terminal, but is for the parent. A worker ends when its parent is killed."""

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # on Windows, a process keeps the number of a parent that has ended
        threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _cluster(scheduler: str) -> Iterator[None]:
    import joblib

    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(needs_extra("a scheduler", "cluster")) from None
    try:
        client = Client(scheduler, timeout=CONNECTING)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        message = f"no Dask scheduler answers at {quoted(scheduler)} ({plain(str(error))})."
        raise InputError(f"{message} Give the address that `dask scheduler` printed.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECTING)
        except TimeoutError:
            raise InputError(f"the scheduler at {quoted(scheduler)} has no workers. Start some first.") from None
        versions = client.run(pkgutil.resolve_name, "mark1.version:__version__", on_error="return")
        if others := [address for address, version in versions.items() if version != __version__]:
            raise InputError(f"the worker at {plain(others[0])} does not have mark1 {__version__}. Install it there.")
        try:
            with joblib.parallel_config("dask", n_jobs=-1):
                yield
        except (CancelledError, KilledWorker, OSError) as error:
            raise InputError(
                f"the cluster at {quoted(scheduler)} failed ({plain(' '.join(str(error).split()))})."
            ) from None
