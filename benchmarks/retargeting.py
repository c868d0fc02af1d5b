"""`Retargeter.angles` on the shared film: pinches, and beside dex-retargeting. Exits 1 if a target is missed.

    python benchmarks/retargeting.py pinches SPEC...
    python benchmarks/retargeting.py beside SPEC...       needs `pip install dex-retargeting torch`

The weights of `Retargeter`, and here the scale of each of dex-retargeting's optimisers, are tuned on the first half of
the film. `beside` reports on the second. All get the same landmarks, already turned and scaled to the robot's palm.
"""

import sys
import tempfile
import time
import xml.etree.ElementTree as ET
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist
from table import Row, print_table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))
from vision_support import PINCHES, STILL, deepest_overlap, landmarks

from tendon_hand import HandDescription, Retargeter
from tendon_hand.cad.urdf import root_frame, urdf
from tendon_hand.description.statics import Solution
from tendon_hand.description.transmission import Request
from tendon_hand.vision.follower import Follower
from tendon_hand.vision.landmarks import CHAINS, FINGERS, MIDDLE_KNUCKLE, LandmarkFrame, palm_length

Pose = dict[str, float]
FRAMES = landmarks()
HALF = len(FRAMES) // 2
SAMPLES = 300
SCALES = (0.8, 0.9, 1.0, 1.1)


class Subject:
    """A hand of five fingers, and the film's landmarks at its size."""

    def __init__(self, spec: str) -> None:
        self.name = Path(spec).parent.name if Path(spec).stem == "hand" else Path(spec).stem
        self.description = HandDescription.load(spec)
        self.retargeter = Retargeter(self.description)
        by_role = {role: finger for finger, role in self.retargeter.follows.items()}
        self.fingers = [by_role[role] for role in FINGERS]
        self.aligned = np.array([self.retargeter.mapping.aligned(points) for points in FRAMES])

    def tips(self, poses: list[Pose]) -> np.ndarray:
        """Where the hand's statics put the fingertips, when it is sent these poses."""
        solved = (self.description.statics.solve(pose).fingertips for pose in poses)
        return np.array([[tips[finger] for finger in self.fingers] for tips in solved])

    def error(self, tips: np.ndarray, frames: slice) -> float:
        """The mean over the ten vectors between fingertips [mm]."""
        misses = tips - self.aligned[frames][:, CHAINS[:, -1]]
        first, second = np.triu_indices(5, 1)
        return float(1e3 * np.linalg.norm(misses[:, first] - misses[:, second], axis=2).mean())


def least_gap(description: HandDescription, samples: list[Solution], thumb: str, finger: str) -> float:
    """From the nearest tips in any two samples, each finger reaches for the other. Contacts are left out [m]."""
    transmission = description.statics.transmission
    apart = cdist(*([each.fingertips[name] for each in samples] for name in (thumb, finger)))
    gaps = [apart.min()]
    for first in apart.min(axis=1).argsort()[:3]:
        second = samples[apart[first].argmin()].angles
        angles = samples[first].angles | {joint: second[joint] for joint in description.knuckles[finger]}
        pose = np.array(list(angles.values()))
        for one, other in 15 * [(thumb, finger), (finger, thumb)]:
            tips = description.fingertips(dict(zip(angles, pose.tolist(), strict=True)))
            gaps.append(np.linalg.norm(tips[thumb] - tips[finger]))
            groups = transmission.groups_of(transmission.routing.knuckles[one])
            pose = transmission.hold(groups, Request(pose, fingertips={one: tips[other]}))[-1].found.pose
    return float(min(gaps))


def pinches(subject: Subject) -> list[Row]:
    description, rows = subject.description, []
    joints = [joint for knuckles in description.knuckles.values() for joint in knuckles]
    low, high = np.transpose([description.limits[joint] for joint in joints])
    draws = low + (high - low) * np.random.default_rng(1).uniform(-0.15, 1.15, (SAMPLES, len(joints))).clip(0, 1)
    samples = [description.statics.solve(dict(zip(joints, each, strict=True))) for each in draws.tolist()]
    poses = [subject.retargeter.angles(FRAMES[round(30 * instant)]) for instant in PINCHES.values()]
    for at, (role, tips) in enumerate(zip(PINCHES, subject.tips(poses), strict=True), 1):
        gap = 1e3 * np.linalg.norm(tips[0] - tips[at])
        least = 1e3 * least_gap(description, samples, subject.fingers[0], subject.fingers[at])
        detail = f"{gap:.1f} mm against {least:.1f}"
        rows.append(Row(f"{subject.name}: {role} pinch, mm", "the least gap", gap - least, at_most=5, detail=detail))
    overlaps = [1e3 * deepest_overlap(description, subject.retargeter.angles(each)) for each in FRAMES]
    detail = f"{np.percentile(overlaps, 95):.1f} in 95% of frames"
    return [*rows, Row(f"{subject.name}: deepest overlap of two fingers, mm", "", max(overlaps), detail=detail)]


def peer(subject: Subject, kind: str, scale: float, folder: Path) -> Callable[[np.ndarray], Pose]:
    """One of dex-retargeting's optimisers with no filter, on our URDF with a link added where the person's wrist is."""
    from dex_retargeting.retargeting_config import RetargetingConfig

    description, transmission = subject.description, subject.description.statics.transmission
    middle = next(each for each in transmission.fingers[subject.fingers[2]].knuckles if each.span)
    transmission.configuration.update(transmission.base)
    wrist = transmission.configuration.data.joint(middle.name).xanchor - subject.aligned[:HALF, MIDDLE_KNUCKLE].mean(0)
    robot = ET.fromstring(urdf(description))
    ET.SubElement(robot, "link", name="operator")
    joint = ET.SubElement(robot, "joint", name="operator", type="fixed")
    ET.SubElement(joint, "parent", link=root_frame(description))
    ET.SubElement(joint, "child", link="operator")
    ET.SubElement(joint, "origin", xyz=" ".join(map(str, wrist)), rpy="0 0 0")
    ET.ElementTree(robot).write(folder / "hand.urdf")

    # DexPilot tells a pinch by distances at the person's own size.
    size = np.mean([palm_length(a) / palm_length(b) for a, b in zip(subject.aligned, FRAMES, strict=True)])
    tips = [f"{finger}_tip" for finger in subject.fingers]
    knuckles = [joint for joints in description.knuckles.values() for joint in joints]
    links = {"wrist_link_name": "operator", "finger_tip_link_names": tips}
    if kind == "vector":
        links = {"target_origin_link_names": 5 * ["operator"], "target_task_link_names": tips}
        links["target_link_human_indices"] = CHAINS[:, [0, -1]].T
    retargeting = RetargetingConfig(
        kind,
        str(folder / "hand.urdf"),
        target_joint_names=knuckles,
        scaling_factor=size * scale,
        low_pass_alpha=1,
        **links,
    ).build()
    optimizer, names = retargeting.optimizer, retargeting.joint_names
    fixed = np.array([transmission.base[transmission.joint_at[names[at]]] for at in optimizer.idx_pin2fixed])
    origins, ends = optimizer.target_link_human_indices

    def retarget(points: np.ndarray) -> Pose:
        angles = dict(zip(names, retargeting.retarget((points[ends] - points[origins]) / size, fixed), strict=True))
        return {joint: angles[joint] for joint in knuckles}

    return retarget


def low_passed(poses: list[Pose]) -> list[Pose]:
    """By dex-retargeting's own filter, as its configurations for teleoperation set it."""
    from dex_retargeting.optimizer_utils import LPFilter

    low_pass = LPFilter(0.2)
    return [dict(zip(pose, low_pass.next(np.array(list(pose.values()))), strict=True)) for pose in poses]


def jitter(tips: np.ndarray) -> float:
    """A fingertip's RMS step from frame to frame, in the second half's still spans [mm]."""
    spans = [tips[round(30 * start) - HALF : round(30 * end) - HALF] for start, end in STILL if 30 * start > HALF]
    return float(1e3 * np.sqrt(np.mean(np.concatenate([np.diff(each, axis=0) for each in spans]) ** 2) * 3))


def beside(subject: Subject) -> list[Row]:
    tuning, reported = slice(0, HALF, 4), slice(HALF, None)
    lead_in = 30  # frames, for those that remember
    with tempfile.TemporaryDirectory() as folder:

        def tuned(kind: str) -> tuple[float, float]:
            tried = ((list(map(peer(subject, kind, s, Path(folder)), subject.aligned[tuning])), s) for s in SCALES)
            return min((subject.error(subject.tips(poses), tuning), scale) for poses, scale in tried)

        scales = {kind: tuned(kind)[1] for kind in ("vector", "dexpilot")}
        methods = {kind: peer(subject, kind, scale, Path(folder)) for kind, scale in scales.items()}
    methods["ours"] = subject.retargeter.angles
    raw: dict[str, list[Pose]] = {name: [] for name in methods}
    seconds = dict.fromkeys(methods, 0.0)
    for at in range(HALF - lead_in, len(FRAMES)):
        for name, method in methods.items():
            start = time.process_time()
            raw[name].append(method(FRAMES[at] if name == "ours" else subject.aligned[at]))
            seconds[name] += time.process_time() - start
    follower = Follower(subject.retargeter, raw["ours"][0])
    filtered = {kind: low_passed(raw[kind]) for kind in scales}
    filtered["ours"] = [
        follower.update(LandmarkFrame(at / 30, each)) for at, each in enumerate(FRAMES[HALF - lead_in :])
    ]
    rows = []
    for how, poses in (("unfiltered", raw), ("each with its filter", filtered)):
        tips = {name: subject.tips(each[lead_in:]) for name, each in poses.items()}
        for what, measure in (("error", lambda each: subject.error(each, reported)), ("jitter", jitter)):
            ours = measure(tips["ours"])
            for kind in scales:
                detail = f"{ours:.2f} mm against {measure(tips[kind]):.2f}"
                rows.append(Row(f"{subject.name}: {what}, {how}", kind, ours / measure(tips[kind]), 1, detail=detail))
    ms = {name: 1e3 * total / len(raw[name]) for name, total in seconds.items()}
    for kind, scale in scales.items():
        detail = f"{ms['ours']:.2f} ms against {ms[kind]:.2f}, at scale {scale}"
        rows.append(Row(f"{subject.name}: speed", kind, ms[kind] / ms["ours"], at_least=3, detail=detail))
    return rows


if __name__ == "__main__":
    groups = {"pinches": pinches, "beside": beside}
    if len(sys.argv) < 3 or sys.argv[1] not in groups:
        sys.exit(__doc__)
    sys.exit(print_table([row for spec in sys.argv[2:] for row in groups[sys.argv[1]](Subject(spec))]))
