"""Frozen dataclasses that are quick to define, for the compiler's many kinds of node.

`dataclass(frozen=True)` compiles six methods for each class, which came to a tenth of a short
command. These compile only `__init__`, and it is the type checker that keeps them frozen.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_T = TypeVar("_T")


def quick_dataclass(cls: type[_T], *, init: bool = True) -> type[_T]:
    """One whose instances are equal only to themselves."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made from its signature, slowly
    return dataclass(init=init, eq=False, repr=False)(cls)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[_T]) -> type[_T]:
    """One that is compared, hashed and shown by its fields."""
    made: Any = quick_dataclass(cls)
    key = attrgetter("__class__", *(each.name for each in fields(made) if each.compare))
    made.__eq__ = lambda self, other: type(other) is type(self) and key(self) == key(other)
    if "__hash__" not in vars(made):
        made.__hash__ = lambda self: hash(key(self))
    made.__repr__ = _shown
    return cls


def _shown(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({', '.join(shown)})"
