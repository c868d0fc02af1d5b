"""Running every check on a hand."""

from tendon_hand.analysis.finding import Finding
from tendon_hand.analysis.geometry_checks import check_arms, check_jumps, check_rest_contacts
from tendon_hand.analysis.motion_checks import check_fist, check_motion
from tendon_hand.analysis.pulley_checks import check_pulleys
from tendon_hand.analysis.range_of_motion import sweep_joint
from tendon_hand.analysis.routing_checks import check_control
from tendon_hand.analysis.spring_checks import check_switch
from tendon_hand.sim.hand import Hand, ideal_hand


def check_hand(hand: Hand) -> list[Finding]:
    """Each fault once, failures first. It moves the hand, and leaves it reset. Give it a `free_hand`."""
    findings = list(check_rest_contacts(hand))
    ideal = ideal_hand(hand)
    for finger, knuckles in hand.knuckles.items():
        sweeps = [sweep_joint(ideal, finger, joint) for joint in knuckles]
        for each in sweeps:
            findings += [*check_jumps(hand, each), *check_pulleys(ideal, finger, each.joint)]
            findings += check_arms(hand, each) if hand.description.plan.joint(each.joint).span else ()
        findings += [*check_switch(hand, finger, sweeps), *check_motion(hand, finger)]
    findings += check_control(hand.description)
    if not any(finding.check == "unstable" for finding in findings):
        findings += check_fist(hand)
    hand.reset()
    firsts: dict[tuple[str, str], Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.level):
        firsts.setdefault((finding.check, finding.subject), finding)
    return list(firsts.values())
