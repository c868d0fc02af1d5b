"""What the handles on a world's parts share."""

from typing import Any, Generic, TypeVar, cast

from tendon_hand.errors import InputError, unknown
from tendon_hand.world.simulation import Simulation

_Value = TypeVar("_Value")


class Handle:
    """Names a part of a world. It holds no state, so it stays valid across edits for as long as the part is there."""

    __slots__ = ("_key", "_label", "_sim")

    def __init__(self, sim: Simulation, key: int, label: str) -> None:
        self._sim = sim
        self._key = key
        self._label = label

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and (self._key, self._identity) == (other._key, other._identity)

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        try:
            return f"<{type(self).__name__} {self.name!r}>"
        except InputError:
            return f"<{type(self).__name__} {self._label!r}, removed>"

    @property
    def name(self) -> str:
        raise NotImplementedError

    @property
    def simulation(self) -> Simulation:
        """Internal: the model and the data behind this part's world."""
        return self._sim

    @property
    def _identity(self) -> str:
        """What tells it from other parts that share its key."""
        return ""

    def _stale(self) -> InputError:
        return InputError(
            f"the {type(self).__name__.lower()} {self._label!r} is no longer in its world: "
            "it was removed, or the world was restored to a time before it was added."
        )


def member(handle: Any, kind: type[Handle], sim: Simulation, what: str) -> str:
    """The name of `handle`, if it is a live `kind` of this world."""
    if not isinstance(handle, kind) or handle._sim is not sim:
        raise InputError(f"{what} must be a {kind.__name__.lower()} of this same world, not {handle!r}")
    return handle.name


class Setting(Generic[_Value]):
    """A property that its handle reads with `_setting` and changes with `update`."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, handle: Any, _: type | None = None) -> _Value:
        return cast(_Value, self) if handle is None else handle._setting(self._name)

    def __set__(self, handle: Any, value: _Value) -> None:
        handle.update(**{self._name: value})


class UnknownNameError(InputError, KeyError):
    __str__ = InputError.__str__  # a KeyError would quote the message


class Named(dict[str, _Value]):
    """Parts by name. An unknown name is answered with the names that there are."""

    def __init__(self, kind: str, parts: dict[str, _Value]) -> None:
        super().__init__(parts)
        self._kind = kind

    def __missing__(self, name: str) -> _Value:
        raise UnknownNameError(unknown(self._kind, name, self))
