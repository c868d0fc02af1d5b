"""`Coupling`: the handle on a coupling."""

from dataclasses import replace
from typing import Any, Unpack

from tendon_hand.tendons.coupling import CouplingDescription
from tendon_hand.world import edits
from tendon_hand.world.handle import Handle, Setting
from tendon_hand.world.keywords import CouplingKeywords, spelled_out
from tendon_hand.world.tendon import Tendon


class Coupling(Handle):
    """The handle on a coupling of two tendons' lengths, from `World.add_coupling` or `World.couplings`."""

    __slots__ = ()

    coefficients = Setting[tuple[float, ...]]("Of the polynomial, from the constant term up.")
    compliance = Setting[float]("How far it gives [m/N].")
    correction_rate = Setting[float]("It takes up an error at this rate times the error [1/s]. Default: 100.")
    enabled = Setting[bool]("Its own switch. See also `active`.")

    @property
    def name(self) -> str:
        """Its name in the world. It can be set."""
        return self._description.name

    @name.setter
    def name(self, name: str) -> None:
        if name != (old := self.name):
            self._label = edits.new_name(name, "coupling", isinstance(name, str) and self._sim.spec.equality(name))
            self._sim.restructure().equality(old).name = name
            edits.edit_coupling(self._sim, self._key, replace(self._description, name=name))

    @property
    def first(self) -> Tendon:
        """The tendon that follows."""
        return self._tendon(self._description.first)

    @property
    def second(self) -> Tendon | None:
        """The tendon that leads, if there is one."""
        return self._tendon(name) if (name := self._description.second) else None

    @property
    def active(self) -> bool:
        """Whether it and its tendons are all enabled."""
        return self._sim.records.tendons.is_active(self._description)

    @property
    def error(self) -> float:
        """The first tendon's change of length, less what the polynomial asks for [m]."""
        first = self.first
        second = self.second
        change = second.length - second.reference_length if second else 0.0
        wanted = sum(coefficient * change**power for power, coefficient in enumerate(self.coefficients))
        return first.length - first.reference_length - wanted

    @spelled_out(CouplingKeywords)
    def update(self, **properties: Unpack[CouplingKeywords]) -> None:
        """Change several properties at once. If any is refused, none changes.

        Args:
            **properties: As the attributes describe them.
        """
        edits.edit_coupling(self._sim, self._key, self._description.changed(properties))

    def remove(self) -> None:
        """Take it out of the world."""
        edits.remove_coupling(self._sim, self._key, self.name)

    @property
    def _description(self) -> CouplingDescription:
        if description := self._sim.records.tendons.couplings.get(self._key):
            return description
        raise self._stale()

    def _setting(self, name: str) -> Any:
        return getattr(self._description, name)

    def _tendon(self, name: str) -> Tendon:
        return Tendon(self._sim, self._sim.records.tendons.keys[name], name)
