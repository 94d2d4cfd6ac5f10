"""Traits whose values live in the shared state."""

from collections.abc import Callable
from typing import Any, TypeVar

import traitlets

_Value = TypeVar("_Value")


class Derived(traitlets.TraitType[_Value, Any]):
    """A trait that reads and writes elsewhere, like a property, and that `observe` and `link` can follow."""

    allow_none = True

    def __init__(self, read: Callable[[Any], _Value], write: Callable[[Any, Any], None] | None = None) -> None:
        super().__init__(read_only=write is None, help=read.__doc__)
        self.__doc__ = read.__doc__
        self._read, self._write = read, write

    def get(self, obj: traitlets.HasTraits, cls: type[Any] | None = None) -> _Value:  # noqa: ARG002
        """The value as it stands."""
        return self._read(obj)

    def set(self, obj: traitlets.HasTraits, value: Any) -> None:
        """Change the state. Observers hear of it through `announce`."""
        assert self._write is not None  # traitlets has refused already if it is read-only.
        self._write(obj, value)

    def announce(self, obj: traitlets.HasTraits) -> None:
        """Tell observers if the value is not what they last heard."""
        super().set(obj, self._read(obj))
