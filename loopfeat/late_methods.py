"""Compiling each method of our dataclasses when it is first used.

Python 3.11 and 3.12 compile up to six methods a class, one by one, at every start. That is a
quarter of the time for a small file, and most are never called. Later versions compile a class's
methods at once, and are left alone. So is the `dataclasses` of a program that imports the library.
"""

import dataclasses
import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any


class _LateMethod:
    def __init__(self, name: str, make: Callable[[], Any]) -> None:
        self.__name__, self._made = name, cache(make)

    def __get__(self, instance: object, owner: type) -> Any:
        """It puts the real method in its own place, so only the first use comes here."""
        method = self._made()
        for home in owner.__mro__:
            if vars(home).get(self.__name__) is self:
                method.__qualname__ = f"{home.__qualname__}.{self.__name__}"
                setattr(home, self.__name__, method)
        return method.__get__(instance, owner)

    def __call__(self, *arguments: object) -> Any:
        """`__repr__` is called through a wrapper, and not looked up on the class."""
        return self._made()(*arguments)


def compile_methods_late() -> None:
    if sys.version_info >= (3, 13):
        return
    # These versions get only security fixes, so their private names will stay.
    inner = vars(dataclasses)
    create_method, process_class = inner["_create_fn"], inner["_process_class"]

    def create_late(name: str, *parts: object, **named: Any) -> object:
        make = partial(create_method, name, *parts, **named)
        module = (named.get("globals") or {}).get("__name__", "")
        return _LateMethod(name, make) if _is_ours(module) else make()

    def process_with_doc(cls: type, *options: object) -> object:
        # A missing docstring would be made from the signature of `__init__`.
        if _is_ours(cls.__module__) and not cls.__doc__:
            cls.__doc__ = cls.__name__
        return process_class(cls, *options)

    inner.update(_create_fn=create_late, _process_class=process_with_doc)


def _is_ours(module: str) -> bool:
    return module.startswith("loopfeat.")
