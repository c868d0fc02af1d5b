"""One sentence on a real hand's torque, for the page, the node and teleoperation."""

from tendon_hand.hardware.real_state import RealHandState


def is_stopped(state: RealHandState) -> bool:
    """Whether every drive has been switched off."""
    return set(state.stopped) >= state.goals.keys()


def torque_notice(state: RealHandState) -> str:
    """Which drives are off, and why; or nothing. It says "Torque is off" only once every servo has confirmed that."""
    if not state.stopped:
        return ""
    if state.unconfirmed:
        its = "its" if len(state.unconfirmed) == 1 else "their"
        return f"{', '.join(state.unconfirmed)} may still have torque: cut {its} power. Stopped: {state.fault}"
    if is_stopped(state):
        return f"Torque is off: {state.fault}"
    return f"Switched off {', '.join(state.stopped)}: {state.fault} The other servos still have torque."
