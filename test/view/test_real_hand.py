"""The page on a real hand, whose servos are emulated. Stop is pressed with the mouse, where a user would aim."""

import signal

import pytest
from hardware_support import emulated, wired

from support import FINGERS, slow
from tendon_hand import Emulator, LiveView, RealHand
from tendon_hand.view.live.hand_backend import HandBackend

SIZES = ((390, 844), (844, 390), (768, 1024), (1280, 720))
# Where each control is; and whether Stop is on top, with every alert inside the window and over none of the controls.
LAYOUT = """() => {
    const box = each => each.getBoundingClientRect();
    const stop = document.getElementById("twin-stop"), at = box(stop);
    const controls = [...document.querySelectorAll("#root .mantine-Button-root, #root .mantine-Slider-root")].map(box);
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const alerts = [...document.querySelectorAll("#twin-alerts p")].map(box);
    return {
        places: [at, ...controls].map(each => [each.x, each.y, each.width, each.height].map(Math.round)),
        stop_is_on_top: document.elementFromPoint(at.x + at.width / 2, at.y + at.height / 2) === stop,
        alerts_are_clear: alerts.every(a => a.left >= 0 && a.right <= innerWidth && !controls.some(c => meet(a, c))),
    };
}"""


def layout(browser):
    """Once two looks in a row agree, since a panel takes a moment to follow the window."""
    before = None
    while (now := browser.page.evaluate(LAYOUT)) != before:
        before = now
        browser.page.wait_for_timeout(200)
    return now


def has_torque(emulator):
    return [motor.has_torque for motor in emulator.device.motors]


@pytest.mark.parametrize("sizes", [SIZES[:1], slow(SIZES)], ids=["phone", "all"])
def test_no_control_moves_and_torque_is_called_off_only_once_every_servo_says_so(sizes, browser, tmp_path):
    spec = wired(tmp_path, "hls", hardware={"rate": 25})
    with Emulator(spec) as emulator, RealHand.connect(spec, port=emulator.port) as hand, LiveView(hand, port=0) as view:
        browser.open(view.url)
        browser.sees(r"pull_ring\s+25 °C[^]*what was commanded[^]*real hand")
        at_first = {}
        for size in sizes:
            browser.resize(*size)
            at_first[size] = layout(browser)

        emulator.add_fault("silent", "index")
        with view.editing():  # a program that holds the view's lock does not hold Stop up
            browser.press_stop()
            browser.sees(r"pull_index may still have torque: cut its power")
        browser.sees(r"stopped · time")
        assert has_torque(emulator).count(True) == 1 and "Torque is off" not in browser.page.inner_text("body")
        for size in reversed(sizes):
            browser.resize(*size)
            assert layout(browser) == at_first[size] | {"stop_is_on_top": True, "alerts_are_clear": True}
            assert at_first[size]["places"][0] == [size[0] - 116, 4, 112, 44]

        emulator.clear_faults()
        browser.sees(r"^(?![^]*may still)[^]*Torque is off")
        assert not any(has_torque(emulator))
        browser.press("Reset")
        browser.sees(r"^(?![^]*Torque is off)[^]*real hand")
        assert all(has_torque(emulator))

        emulator.add_fault("hot", "ring", 62)
        emulator.add_fault("hot", "thumb", 90)
        browser.sees(r"^(?![^]*Torque is off)[^]*Switched off pull_thumb[^]*pull_ring.* has eased")
        browser.slide_to_the_end(1)
        browser.resize(900, 560)  # a phone folds the numbers away
        browser.sees(r"index\s([5-9]\d|100)%")


def test_a_grip_s_force_is_shown_and_its_contact_is_drawn(tmp_path):
    ball = {"radius": 0.03, "position": [0.041, -0.002, 0.182], "kind": "static"}
    truth = wired(tmp_path, name="true.yaml", objects={"ball": ball})
    with emulated(truth) as emulator, RealHand.connect(wired(tmp_path), port=emulator.port) as hand:
        backend = HandBackend(hand)
        backend.command("grip", {"middle": 2})
        hand.advance(4)
        frame = backend.snapshot()[2]
    assert frame.contact_forces == {**dict.fromkeys(FINGERS, 0), "middle": pytest.approx(2, rel=0.3)}
    assert [name for name in frame.cords if name not in frame.readings] == ["middle:touch"]


def test_a_hobby_servo_s_finger_is_shown_with_no_force(tmp_path):
    spec = wired(tmp_path, "firmata")
    with emulated(spec) as emulator, RealHand.connect(spec, port=emulator.port) as hand:
        assert HandBackend(hand).snapshot()[2].contact_forces == {}


def test_stop_reaches_a_node_that_was_frozen_or_dead_and_is_there_without_the_hand(browser, peer, tmp_path):
    spec = wired(tmp_path, "hls", hardware={"rate": 25})
    with Emulator(spec) as emulator:
        view = peer.start("viewer.main", "--port", 0, "--spec", tmp_path / "missing.yaml")
        browser.visit(view, peer)
        browser.sees("Waiting for the node")
        browser.press_stop()
        browser.sees("Stop has not arrived: .* does not answer")
        twin = peer.twin(spec=spec, port=emulator.port, publish_rate=10)
        browser.sees(r"^(?![^]*not arrived)[^]*Torque is off: stop was called[^]*cannot be loaded here")
        assert not any(has_torque(emulator))

        for frozen, said in (twin, "Stop has not arrived: /test"), (view, "Stop has not arrived: the view's server"):
            assert peer.call("reset").success and all(has_torque(emulator))
            browser.sees("Torque is off", present=False)
            try:
                frozen.process.send_signal(signal.SIGSTOP)
                browser.press_stop()
                browser.sees(f"{said}.*cut its power")
            finally:
                frozen.process.send_signal(signal.SIGCONT)
            browser.sees(r"^(?![^]*not arrived)[^]*Torque is off")
            assert not any(has_torque(emulator))

        twin.process.kill()
        browser.sees(r"^(?![^]*Torque is off)[^]*node is not heard. Its servos may still have torque")
        assert "Traceback" not in view.log


@pytest.mark.slow
def test_a_node_s_page_shows_temperatures_warnings_and_faults(browser, peer, tmp_path):
    spec = wired(tmp_path, "hls")
    with Emulator(spec) as emulator:
        view = peer.start("viewer.main", "--port", 0)
        peer.twin(spec=spec, port=emulator.port, publish_rate=25)
        browser.visit(view, peer)
        browser.sees(r"Contact, N thumb\s0.0[^]*pull_ring\s+25 °C[^]*what was commanded.*pink pin[^]*real hand")
        emulator.add_fault("broken", "index")
        browser.press("pinch")
        browser.sees("index: cord broken")
        emulator.add_fault("silent", "ring")
        browser.sees("pull_ring may still have torque")
        assert "Traceback" not in view.log
