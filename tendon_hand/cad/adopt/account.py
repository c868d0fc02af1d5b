"""Listing the joints, cords, equalities and actuators of a source whose use the spec does not make plain."""

import mujoco

from tendon_hand.cad.adopt.anatomy import Anatomy
from tendon_hand.cad.adopt.closing import Digit
from tendon_hand.cad.adopt.draft import Draft
from tendon_hand.cad.adopt.source import SourceModel
from tendon_hand.cad.adopt.tree import Tree

_READ = (mujoco.mjtTrn.mjTRN_JOINT.value, mujoco.mjtTrn.mjTRN_JOINTINPARENT.value, mujoco.mjtTrn.mjTRN_TENDON.value)


def account_for(tree: Tree, anatomy: Anatomy, fingers: list[Digit], draft: Draft, source: SourceModel) -> None:
    model = tree.model
    knuckles = [joint for digit in anatomy.digits for joint in digit.joints]
    pulled = [joint for digit in anatomy.digits if digit.closers for joint in digit.knuckles]
    followers = tree.followers(knuckles)
    others = {joint: draft.joints[name] for joint, name in enumerate(tree.names) if name in draft.joints}
    loose = [
        j
        for j, entry in others.items()
        if j not in knuckles + followers and not entry.keys() & {"hold", "motor", "two_way"}
    ]
    spools = list(anatomy.spools.values())
    replaced = [j for j in tree.joints if j in anatomy.servos and j in pulled + followers + loose + spools]
    for text, joints in (
        ("Not knuckles, since they only follow one through an equality", followers),
        ("Not knuckles, since no cord closes them. They move freely, as in the source", loose),
        ("Not knuckles, since a cord's drive end is tied to them. A drive on the cord takes their place", spools),
        ("Actuators left out, since these joints are now moved by cords or not at all", replaced),
    ):
        source.note(text, [tree.names[joint] for joint in joints])
    elsewhere = [tree.names[joint] for joint in tree.joints if joint not in others]
    source.note("Joints of the scene, which keep no actuator", elsewhere)

    driven = {drive.get(key) for drive in draft.drives.values() for key in ("cord", "antagonist")}
    source.note(
        "Cords with no drive, which act by their spring, limits or equality", sorted(draft.cords.keys() - driven)
    )
    unread = [at for at, kind in enumerate(model.actuator_trntype) if kind not in _READ]
    source.note(
        "Actuators left out, since they work neither a joint nor a tendon",
        [model.actuator(at).name or f"number {at}" for at in unread],
    )
    source.note(
        "Their cord parts their jaws, and cannot close them. So `flex` to 1 opens",
        [finger.name for finger in fingers if finger.opens_jaws],
    )
    if count := len(source.root.findall("equality/*")):
        source.notes.append(f"Equalities kept in robot.xml: {count}.")
