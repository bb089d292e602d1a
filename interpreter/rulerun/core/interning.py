"""Hash-consing: equal nodes are one object, so comparing, hashing and caching take one step."""

import threading
from collections import deque
from typing import Any, ClassVar, Self, TypeVar, cast, dataclass_transform
from weakref import WeakValueDictionary

from rulerun.frozen import quick_dataclass

_T = TypeVar("_T")

_nodes: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
_lock = threading.RLock()
# A node that was simplified away is often built again, and would have to be simplified again too.
_recent: deque[object] = deque(maxlen=4_096)


class Interned:
    """The base of a class that is decorated with `interned`."""

    __match_args__: ClassVar[tuple[str, ...]]

    def __new__(cls, *given: Any, **named: Any) -> Self:
        names = cls.__match_args__
        if len(given) < len(names):
            rest = names[len(given) :]
            given += tuple(named[name] if name in named else getattr(cls, name) for name in rest)
        key = (cls, *given)
        node: Self | None = _nodes.get(key)
        if node is None:
            node = object.__new__(cls)
            node.__dict__.update(zip(names, given, strict=True))
            with _lock:
                node = cast(Self, _nodes.setdefault(key, node))
            _recent.append(node)
        return node

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), tuple(getattr(self, name) for name in self.__match_args__)

    def __repr__(self) -> str:
        """Without the operands, since a shared graph can be vast when it is written out."""
        fields = (getattr(self, name) for name in self.__match_args__)
        shown = (repr(each) if isinstance(each, int | str) else "..." for each in fields)
        return f"{type(self).__name__}({', '.join(shown)})"


@dataclass_transform(frozen_default=True)
def interned(cls: type[_T]) -> type[_T]:
    return quick_dataclass(cls, init=False)
