"""Making a simulation of an existing `MjSpec`, and attaching one simulation to another."""

from collections.abc import Iterable
from dataclasses import replace

import mujoco
import numpy as np

from tendon_hand.errors import InputError
from tendon_hand.tendons.carrier import tie_params
from tendon_hand.tendons.coupling import describe_coupling
from tendon_hand.tendons.description import DEFAULT_CORRECTION_RATE, TendonDescription
from tendon_hand.tendons.from_model import describe, is_hidden
from tendon_hand.tendons.readings import Array
from tendon_hand.tendons.solver_params import constraint_params
from tendon_hand.tendons.winch import Winch
from tendon_hand.world.rigid_body import matrix, product
from tendon_hand.world.simulation import Simulation
from tendon_hand.world.tendon_registry import TendonRecord, TendonRegistry, new_key

_NAMED = ("bodies", "joints", "geoms", "sites", "tendons", "actuators", "equalities")
_ALSO_UNIQUE = ("meshes", "hfields", "materials", "textures", "sensors", "cameras", "lights", "pairs", "excludes")


def register_spec(spec: mujoco.MjSpec) -> tuple[Simulation, mujoco.MjModel]:
    """A simulation that knows the spec's bodies, tendons and couplings, and the model to `start` it in."""
    spec.compiler.fusestatic = False
    for kind in _NAMED:  # state crosses a recompile by name
        elements = getattr(spec, kind)
        taken = {element.name for element in elements}
        for at, element in enumerate(elements):
            if not element.name:
                name = f"{type(element).__name__.removeprefix('Mjs').lower()}{at}"
                while name in taken:
                    name += "_"
                element.name = name
    model = spec.compile()
    sim = Simulation(spec)
    sim.records.bodies = {body.name: new_key() for body in spec.bodies[1:] if not is_hidden(body.name)}
    sim.records.tendons = registry_of(model)
    return sim, model


def registry_of(model: mujoco.MjModel) -> TendonRegistry:
    registry = TendonRegistry()
    for at in range(model.ntendon):
        if not is_hidden(model.tendon(at).name):
            registry.enter(TendonRecord(describe(model, at), float(model.tendon_length0[at]), untouched=True))
    for at in range(model.neq):
        if model.eq_type[at] == mujoco.mjtEq.mjEQ_TENDON.value and not is_hidden(model.equality(at).name):
            registry.couplings[new_key()] = describe_coupling(model, at)
    return registry


def simulate_spec(spec: mujoco.MjSpec, tendons: Iterable[TendonDescription], home: dict[str, float]) -> Simulation:
    """Simulate `spec`, to which `tendons` were added. It starts, and resets, with its joints at `home`."""
    sim, model = register_spec(spec)
    for tendon in tendons:
        cord = sim.records.tendons.cord(tendon.name)
        # What the description leaves implicit, such as a damper with no spring, is read from the model.
        read = cord.description
        cord.description = replace(tendon, damping=read.damping, slack_damping=read.slack_damping)
        cord.winch = Winch(tendon.drive, enabled=tendon.enabled) if tendon.drive else None
        cord.untouched = not (tendon.compliance or tendon.held_length is not None)
    sim.records.home = home
    if sim.records.tendons.calibrate(spec, model):
        model = spec.compile()
    sim.start(model)
    return sim


def absorb(host: Simulation, guest: Simulation, prefix: str, parent: str, position: Array, orientation: Array) -> None:
    """Move all of `guest`, as it is now, onto the body `parent`. It is of no use afterwards."""
    child = guest.restructure()
    for kind in (*_NAMED, *_ALSO_UNIQUE):
        names = {prefix + each.name for each in getattr(child, kind) if each.name and each is not child.worldbody}
        for name in sorted(names & {each.name for each in getattr(host.spec, kind)}):
            raise InputError(f"the name {name!r} is in the world already, among its {kind}. Give another prefix.")
    for stem in sorted({prefix + stem for stem in guest.records.tendons.stems} & host.records.tendons.stems):
        raise InputError(f"a tendon in the world was first named {stem!r}. Give another prefix.")
    free = [joint.name for joint in child.joints if joint.type == mujoco.mjtJoint.mjJNT_FREE]
    if parent != "world" and (free or any(body.name.endswith(":carrier") or body.mocap for body in child.bodies)):
        raise InputError(f"a model with free bodies, or with tendon armature, cannot be mounted on {parent!r}.")

    spec = host.restructure()
    _retime(child, spec.option)
    child.option = spec.option  # the host's options hold, and the engine warns if they differ
    spec.attach(child, prefix=prefix, frame=spec.body(parent).add_frame(pos=position, quat=orientation))
    state = guest.saved_state.values
    turn = matrix(orientation)
    for name in free:
        pose = state["joint", name, "qpos"]
        motion = state["joint", name, "qvel"]
        pose[:3] = position + turn @ pose[:3]
        pose[3:] = product(orientation, pose[3:])
        motion[:3] = turn @ motion[:3]
    host.saved_state.values |= {
        (kind, prefix + name, part): value for (kind, name, part), value in state.items() if kind != "body"
    }
    records = host.records
    records.bodies |= {prefix + name: key for name, key in guest.records.bodies.items()}
    records.home |= {prefix + name: value for name, value in guest.records.home.items()}
    records.pins |= {prefix + name: pin for name, pin in guest.records.pins.items()}
    for cord in guest.records.tendons.cords.values():
        cord.description = cord.description.prefixed(prefix)
        if cord.winch and cord.description.drive:
            cord.winch.drive = cord.description.drive
        records.tendons.enter(cord)
    for key, each in guest.records.tendons.couplings.items():
        second = each.second and prefix + each.second
        records.tendons.couplings[key] = replace(
            each, name=prefix + each.name, first=prefix + each.first, second=second
        )


def _retime(spec: mujoco.MjSpec, options: mujoco.MjOption) -> None:
    """Tune the stops and ties of an exported world to other options. At a longer step they would be unstable."""
    old, new = (constraint_params(each, DEFAULT_CORRECTION_RATE).solref for each in (spec.option, options))
    for joint in spec.joints:
        if np.allclose(joint.solref_limit, old):
            joint.solref_limit = new
    for equality in spec.equalities:
        if equality.name.endswith(":tie"):
            equality.solref = tie_params(options).solref
