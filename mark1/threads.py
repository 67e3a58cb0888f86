"""Keeps NumPy's matrix products on one thread. Ours are small, and threads that wait for a busy core slow them."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

ALREADY_ONE = sys.platform == "emscripten" or os.environ.get("OPENBLAS_NUM_THREADS") == "1"  # a browser; the command


@cache
def _pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_thread() -> AbstractContextManager[Any]:
    return nullcontext() if ALREADY_ONE else _pools().limit(limits=1, user_api="blas")
