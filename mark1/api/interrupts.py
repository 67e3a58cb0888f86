"""Let work reach a safe point before Ctrl-C ends it."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager


@contextmanager
def held_back() -> Iterator[threading.Event]:
    """Inside, a first Ctrl-C only sets the event. A second one interrupts as usual."""
    asked = threading.Event()

    def note(*_: object) -> None:
        asked.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    with _handled_by(note):
        yield asked


def ignored() -> AbstractContextManager[None]:
    """Inside, Ctrl-C does nothing. A process that is started there is deaf to it from its first line."""
    return _handled_by(signal.SIG_IGN)


@contextmanager
def _handled_by(handler: Callable[..., None] | signal.Handlers) -> Iterator[None]:
    """Only the main thread may set a handler, and one that the calling program has set is left alone."""
    ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not ours or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
