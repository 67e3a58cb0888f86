"""Keeps NumPy's matrix products on one thread. Ours are small, and threads that wait for a busy core slow them."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


@cache
def _pools() -> Any:
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[Any]:
    limit: AbstractContextManager[Any] = _pools().limit(limits=1, user_api="blas")
    return limit
