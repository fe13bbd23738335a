"""Lazily computed attributes that threads can share."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class cached(Generic[Value]):
    """`functools.cached_property` without the lock that it has in Python 3.11.

    That lock is shared by all instances, so the window would wait on its own tree while another
    thread compiles a kernel for a different one. Here, threads that race all get the first result.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: Value = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value
