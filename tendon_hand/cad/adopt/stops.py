"""Knuckles whose limits let them bend so far back that their own cord holds them there."""

from tendon_hand.cad.adopt.anatomy import Digit
from tendon_hand.cad.adopt.source import Source
from tendon_hand.cad.adopt.tree import Tree


def stop_short_of_locking(tree: Tree, digits: list[Digit], source: Source) -> bool:
    """A hand starts at its open stops, so move each such stop to where the knuckle is drawn. True if any moved."""
    moved = []
    for digit in digits:
        for joint, sign in zip(digit.knuckles, digit.signs, strict=True):
            opened, closed = tree.limits[joint, :: int(sign)]
            drawn = tree.rest[joint]
            at_stop, as_drawn = (tree.arms_at({joint: each})[digit.closers, joint].sum() for each in (opened, drawn))
            if at_stop * as_drawn < 0 < sign * as_drawn and abs(closed - drawn) > tree.travels[joint] / 4:
                source.joint(tree.names[joint]).set("range", "{:.6g} {:.6g}".format(*sorted((drawn, closed))))
                moved.append(tree.names[joint])
    cure = "Set the mates' limits so before you export again" if source.is_export else "See robot.xml"
    source.note(f"Knuckles that would lock when bent back now open only as far as they are drawn. {cure}", moved)
    return bool(moved)
