"""Standard output and error that never end a command, so that a closed pipe or terminal cannot cost it its results."""

import errno
import io
import os
from typing import Any, TextIO

from mark1.errors import InputError

READER_GONE = (errno.EPIPE, errno.EIO, errno.EINVAL)  # a closed pipe, a closed terminal, and either on Windows


class Stream:
    """A text stream that discards what follows its first failure."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()  # Python has none if the command was started with it closed
        self._failure: OSError | None = None
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a redirected stream a code page that lacks γ. A terminal's encoding may lack a class's name.
            keep_encoding = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if keep_encoding else "utf-8", errors="replace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._discard(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._discard(error)

    def _discard(self, error: OSError) -> None:
        self._failure = error
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())

    def check(self) -> None:
        """Raise if output was lost, unless its reader chose to stop, as `head` does."""
        self.flush()
        if self._failure and self._failure.errno not in READER_GONE:
            raise InputError(f"The command finished, but its output could not be printed: {self._failure.strerror}.")
