"""A hand's place in one compiled model. Each new model of its world gets a new one."""

from collections.abc import Mapping

from tendon_hand.errors import InputError
from tendon_hand.hand.layout import Layout
from tendon_hand.hand.plan import Plan
from tendon_hand.hand.statics import Statics
from tendon_hand.tendons.winch import Winch
from tendon_hand.world.simulation import Simulation


class Rig:
    def __init__(self, plan: Plan, sim: Simulation, prefix: str, cord_keys: Mapping[str, int]) -> None:
        self.compiled, self.prefix = sim.ready(), prefix
        present = sim.records.rigging.cords
        cords = {name: present[key] for name, key in cord_keys.items() if key in present}
        names = {name: cord.description.name for name, cord in cords.items()}
        try:
            self.layout = Layout(plan, self.compiled.model, prefix, names)
        except KeyError:
            raise InputError("this hand, or one of its links, is no longer in its world. Load it again.") from None
        self.statics = Statics(plan, self.layout, self.compiled.model)

        # A drive whose cord was removed takes no commands, and nor does a finger that is left with none.
        drives = {
            tendon.drive.name: winch
            for tendon in plan.tendons
            if tendon.drive and tendon.name in cords and (winch := cords[tendon.name].winch)
        }
        self.flexed: dict[str, tuple[str, list[tuple[Winch, float]]]] = {}
        """By finger or drive: the finger, and each winch with the most tension that `flex` may ask of it."""
        for finger in plan.fingers:
            limits = {name: (drives[name], limit) for name, limit in finger.flex_tensions.items() if name in drives}
            if limits:
                self.flexed[finger.name] = (finger.name, list(limits.values()))
            self.flexed |= {name: (finger.name, [limit]) for name, limit in limits.items()}
        self.winches = {name: [winch for winch, _ in limits] for name, (_, limits) in self.flexed.items()}
        self.winches |= {name: [winch] for name, winch in drives.items()}

    def cord_of(self, winch: Winch) -> int:
        return self.layout.driven_cords[winch.drive.name.removeprefix(self.prefix)]
