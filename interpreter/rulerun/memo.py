"""A cache that is as quick to read as a dictionary."""

from collections.abc import Callable
from typing import TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Memo(dict[_Key, _Value]):
    """Makes each value when it is first looked up. Past `most` of them, it starts afresh."""

    def __init__(self, make: Callable[[_Key], _Value], most: int) -> None:
        self._make, self._most = make, most

    def __missing__(self, key: _Key) -> _Value:
        if len(self) > self._most:
            self.clear()
        made = self[key] = self._make(key)
        return made
