"""From the plain plan, with winches and spatial cords, to the drive, fidelities and mount that the spec asks for."""

import math
from dataclasses import replace

from tendon_hand.compiler.arm import plan_mount
from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.compiler.horns import plan_horn
from tendon_hand.compiler.kinematics import Kinematics
from tendon_hand.compiler.plan import NEVER, DriveParams, FingerPlan, HornPlan, JointPlan, Plan
from tendon_hand.compiler.rods import WINCH_STIFFNESS_RATIO, RodDesign
from tendon_hand.compiler.routing import check_bends, rubbing_at_bends
from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import CordEntry
from tendon_hand.tendons.description import Branch, JointTerm, Point, TendonDescription, Wrap

_SERVO_SLACK = 0.001  # m, where the spec gives none: a knot on a horn is never tied quite taut
_SPARE_TURNS = 1.0  # of each cord, left on the horn at the end of its travel


def refine(plan: Plan, spec: HandSpec, export: CadExport) -> Plan:
    spec.servos.settings([*plan.drives, *plan.motor_joints])  # a misspelt name is an error under either drive
    refined = _with_fidelities_and_drives(plan, spec, export)
    if not spec.mount:
        return refined
    mounted = plan_mount(refined, spec, export)
    if ideal := refined.ideal:
        arm = mounted.joints[len(refined.joints) :]
        return replace(mounted, ideal=replace(ideal, joints=ideal.joints + arm, mount=mounted.mount))
    return mounted


def _with_fidelities_and_drives(plan: Plan, spec: HandSpec, export: CadExport) -> Plan:
    fidelities = {finger.name: finger.value.fidelity for finger in spec.fingers}
    if spec.drive == "force" and set(fidelities.values()) == {"spatial"}:
        return plan
    refiner = _Refiner(plan, spec, export)
    for finger in plan.fingers:
        if fidelities[finger.name] == "linear":
            refiner.linearise(finger)
    ideal = refiner.result()
    refiner.make_rods([finger for finger in plan.fingers if fidelities[finger.name] == "rod"])
    if spec.drive == "servo":
        refiner.add_servos()
    refined = refiner.result()
    if not (refined.rods or refined.horns):
        return refined
    # An extensor that a horn pays out as the finger closes does not hold the finger back.
    paid_out = {horn.extensor for horn in refined.horns if horn.servo.name not in plan.antagonists}
    ideal = replace(ideal, stiffening=refined.stiffening)
    tendons = tuple(_slackened(each) if each.name in paid_out else each for each in ideal.tendons)
    stands_for = {horn.servo.name: (refined.drives[horn.servo.name], horn) for horn in refined.horns}
    return replace(refined, ideal=replace(ideal, tendons=tendons, objects=(), stands_for=stands_for))


class _Refiner:
    def __init__(self, plan: Plan, spec: HandSpec, export: CadExport) -> None:
        self._plan = plan
        self._spec = spec
        self._kinematics = Kinematics(plan, export)
        self._settings: dict[str, MergedEntry[CordEntry]] = {cord.name: cord for cord in spec.cords}
        self._plain = {tendon.name: tendon for tendon in plan.tendons}
        self._tendons = dict(self._plain)
        self._export = export
        self._spooled: list[str] = []

    def result(self) -> Plan:
        return replace(self._plan, tendons=tuple(self._tendons.values()))

    def linearise(self, finger: FingerPlan) -> None:
        """Every cord that crosses the finger becomes a fixed tendon, whose arms are stroke over angle."""
        signs = {joint.name: joint.sign for joint in self._plan.joints}
        knuckles = {k.name for k in finger.knuckles}
        zeros = self._plan.open_pose
        for name, cord in self._tendons.items():
            if cord.is_fixed or not knuckles & (arms := self._kinematics.mean_arms(name)).keys():
                continue
            for joint in (given := self._settings[name].value.linear_arms).keys() - arms.keys():
                crossed = ", ".join(arms)
                raise (self._settings[name].at("linear_arms") / joint).error(f"{name} crosses only {crossed}.")
            terms = tuple(JointTerm(joint, -signs[joint] * arm) for joint, arm in (arms | given).items())
            offset = self._kinematics.open_length(name) - sum(term.coefficient * zeros[term.joint] for term in terms)
            self._tendons[name] = _lengthened(replace(cord, route=terms), -offset)
            if cord.rest[0] == 0:  # the engine's damper on a fixed tendon would also push
                self._tendons[name] = replace(self._tendons[name], rest=(-NEVER, cord.rest[1] - offset), damping=0.0)
            self._extend(length_offsets=self._plan.length_offsets | {name: offset})
            if cord.has_capstan:
                self._omit(f"{name} is linear, which cannot express capstan friction. Use spatial or rod for that.")

    def make_rods(self, fingers: list[FingerPlan]) -> None:
        """The cords that close these fingers become rods. The others stay spatial."""
        driven = {drive: self._plain[params.cord] for drive, params in self._plan.drives.items()}
        closers = [drive for finger in self._plan.fingers for drive in finger.flex_tensions]
        entries = self._spec.rods.with_defaults([tendon.name for tendon in driven.values()])
        designs = []
        for finger in fingers:
            for drive, grip in finger.flex_tensions.items():
                cord = driven[drive]
                if drive in self._plan.antagonists or closers.count(drive) > 1:
                    self._omit(f"{cord.name} stays spatial: a rod cannot share its spool, or run through two fingers.")
                    continue
                entry = entries[driven[drive].name].value
                if cord.terms or any(isinstance(each, Branch) for each in cord.route):
                    cure = f"Give {finger.name} another fidelity."
                    raise self._settings[cord.name].place.error(f"a rod needs one strand through sites. {cure}")
                assert cord.drive
                rated = entry.rated_tension or min(cord.drive.max_tension, 2 * grip)
                designs.append(RodDesign(cord, finger, entry, rated, self._kinematics))
        self._extend(timestep=min([self._plan.timestep, *(each.timestep(self._plan.timestep) for each in designs)]))
        for number, design in enumerate(designs):
            self._make_rod(design, number)

    def add_servos(self) -> None:
        driven = {drive: params.cord for drive, params in self._plan.drives.items()}
        alone = {
            next(iter(each.flex_tensions)): each.name
            for each in reversed(self._plan.fingers)
            if len(each.flex_tensions) == 1
        }
        for drive, setting in self._spec.servos.settings_among(list(driven)).items():
            horn, joint = plan_horn(setting, self._plain[driven[drive]], alone.get(drive), self._plan, self._kinematics)
            for other in self._plan.horns:
                if other.servo.joint == joint.name or (horn.extensor and other.extensor == horn.extensor):
                    raise setting.place.error(f"{other.servo.name} has this horn or extensor already. Name another.")
            joints = {each.name: each for each in self._plan.joints} | {joint.name: joint}
            self._extend(horns=(*self._plan.horns, horn), joints=tuple(joints.values()))
            if setting.value.travel_deg and setting.value.travel_deg > (most := math.degrees(horn.servo.travel)) + 1:
                self._omit(f"{drive} turns only {most:.0f}°, as far as the hinge {joint.name} does. Widen its limits.")
            self._wind(horn, joint)
        wound = Kinematics(self.result(), self._export)
        for name in self._spooled:
            self._tendons[name] = _lengthened(
                self._tendons[name], wound.open_length(name) - self._kinematics.open_length(name)
            )
        for horn in self._plan.horns:
            if horn.cord not in (rod.name for rod in self._plan.rods):
                self._check_ringing(self._tendons[horn.cord], wound)

    def _make_rod(self, design: RodDesign, number: int) -> None:
        cord = design.cord
        plan = self._plan
        assert cord.drive
        self._drop_stiffening(cord.name)
        rod, home = design.build(plan.timestep, number)
        drive = replace(
            cord.drive,
            max_tension=min(cord.drive.max_tension, design.rated_tension),
            axial_stiffness=WINCH_STIFFNESS_RATIO * cord.drive.axial_stiffness,
        )
        route = (JointTerm(rod.slider, -1.0),)
        self._tendons[cord.name] = replace(
            _lengthened(cord, -design.length), route=route, stiffness=0.0, damping=0.0, rest=(-NEVER, 0.0), drive=drive
        )
        params = replace(plan.drives[drive.name], max_tension=drive.max_tension)
        self._extend(
            drives=plan.drives | {drive.name: params},
            rods=(*plan.rods, rod),
            homes=plan.homes | home,
            length_offsets=plan.length_offsets | {cord.name: design.length},
            notes=(*plan.notes, design.note(plan.timestep)),
        )

    def _wind(self, horn: HornPlan, joint: JointPlan) -> None:
        servo = horn.servo
        params = self._plan.drives[servo.name]
        if not params.antagonist and self._settings[horn.cord].value.slack is None:
            params = replace(params, slack=_SERVO_SLACK)
            self._extend(drives=self._plan.drives | {servo.name: params})
        loose = horn.payout - servo.home * horn.radius
        self._tendons[horn.cord] = self._wound(self._elastic(params, loose), horn, joint, _SPARE_TURNS)
        if horn.extensor:
            second = self._plan.antagonists.get(servo.name)
            extensor = self._elastic(second, -loose) if second else self._tendons[horn.extensor]
            self._tendons[horn.extensor] = self._wound(extensor, horn, joint, -(_SPARE_TURNS + servo.travel / math.tau))
        if servo.home and servo.shaft != servo.joint:
            self._extend(homes=self._plan.homes | {servo.shaft: servo.sign * servo.home})

    def _elastic(self, params: DriveParams, loose: float) -> TendonDescription:
        """With no winch to give, a cord's own spring is its axial stiffness. It is this `loose` when open [m]."""
        cord = self._tendons[params.cord]
        assert cord.drive
        stiffness = cord.drive.axial_stiffness
        taut = self._kinematics.open_length(cord.name) - self._plan.length_offsets.get(cord.name, 0.0)
        if cord.is_limited or cord.friction:
            self._omit(f"{cord.name} is on a servo's horn, which cannot express its length limits or frictionloss.")
        return replace(
            cord,
            min_length=None,
            max_length=None,
            friction=0.0,
            drive=None,
            stiffness=stiffness,
            damping=0.0 if cord.is_fixed else stiffness * self._plan.timestep,
            rest=(-NEVER if cord.is_fixed else 0.0, taut + params.slack + loose - params.pretension / stiffness),
        )

    def _check_ringing(self, cord: TendonDescription, wound: Kinematics) -> None:
        """A cord that rings faster than the time step can follow gives wild tensions, and never diverges."""
        inverse_mass = float(wound.model.tendon_invweight0[wound.model.tendon(cord.name).id])
        ringing = self._plan.timestep * math.sqrt(cord.stiffness * inverse_mass) / (2 if cord.is_fixed else 1)
        if ringing > 1:
            self._omit(
                f"{cord.name} is too stiff for a servo's horn at this time step, and may chatter. Keep axial_stiffness "
                f"under {cord.stiffness / ringing**2:.2g} N/m, or timestep under {self._plan.timestep / ringing:.2g} s."
            )

    def _wound(self, cord: TendonDescription, horn: HornPlan, joint: JointPlan, turns: float) -> TendonDescription:
        """The cord, starting on the horn. `turns` are those at its start; positive ones grow as it goes forward."""
        self._drop_stiffening(cord.name)
        self._extend(unwound_routes=self._plan.unwound_routes | {cord.name: rubbing_at_bends(cord.route, False)})
        if cord.is_fixed:
            term = JointTerm(joint.name, joint.sign * horn.radius * (1 if turns > 0 else -1))
            added = term.coefficient * joint.position(joint.home)
            offset = self._plan.length_offsets.get(cord.name, 0.0) - added
            self._extend(length_offsets=self._plan.length_offsets | {cord.name: offset})
            return _lengthened(replace(cord, route=(term, *cord.route)), added)
        if not isinstance(first := cord.route[0], Point):
            raise self._settings[cord.name].at("route").error("a cord that starts with a branch cannot be on a horn.")
        fairlead = replace(first, friction=self._plan.first_frictions[cord.name] if cord.stiffness else 0.0)
        # The engine counts turns in the model's reference pose, where a reversed horn is at the far end of its travel.
        reference = 0.0 if horn.added else float(self._kinematics.model.joint(joint.name).qpos0[0])
        spool = Wrap(horn.drum.name, turns=joint.sign * turns + (reference - joint.zero) / math.tau)
        self._spooled.append(cord.name)
        route = (Point(horn.starts[cord.name]), spool, fairlead, *cord.route[1:])
        check_bends(self._settings[cord.name], route)
        return replace(cord, route=route)

    def _drop_stiffening(self, cord: str) -> None:
        if cord in self._plan.stiffening:
            self._omit(f"{cord} is a rod or on a servo's horn, which cannot express its stiffening.")
            self._extend(stiffening={name: each for name, each in self._plan.stiffening.items() if name != cord})

    def _omit(self, note: str) -> None:
        self._extend(omissions=(*self._plan.omissions, note))

    def _extend(self, **changes: object) -> None:
        self._plan = replace(self._plan, **changes)  # type: ignore[arg-type]


def _slackened(cord: TendonDescription) -> TendonDescription:
    return replace(cord, stiffness=0.0, route=rubbing_at_bends(cord.route, has_tension=False))


def _lengthened(cord: TendonDescription, added: float) -> TendonDescription:
    """The same cord, for a tendon whose length counts from elsewhere."""
    low, high = cord.rest
    least, most = (None if limit is None else limit + added for limit in (cord.min_length, cord.max_length))
    return replace(cord, rest=(low + added if low == high else low, high + added), min_length=least, max_length=most)
