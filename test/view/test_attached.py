"""The node's markers, and the page attached to a node."""

import signal

import numpy as np
import pytest
from ruamel.yaml import YAML

from support import FINGERS, ROOT, overlay, replace_in

FEED = "hardware/joint_states"
CAN = "{shape: cylinder, radius: 0.02, height: 0.1, position: [0.3, 0, 0.5], pinned: true}"
CAMERA = "window.__viserMutable.camera.position"
ANY_BODY_AT = """(z => Object.entries(window.__viserMutable.nodeRefFromName).some(([name, node]) =>
    name.startsWith("/bodies/") &&
    Math.abs(node?.getObjectByProperty("isMesh", true)?.getMatrixAt(0).elements[14] - z) < 1e-3))"""


@pytest.mark.slow
def test_the_page_shows_and_controls_the_node_through_a_restart(browser, peer, spec):
    view, twin = peer.start("viewer.main", "--port", 0), peer.twin()
    browser.visit(view, peer)
    browser.sees(r"tendon_flex_pinky[^]*running")

    peer.pull("ring", 12)
    browser.sees(r"ring\s(9\d|100)%[^]*tendon_flex_ring\s+[\d.]+ mm\s+12\.\d+ N")
    browser.slide_to_the_end(1)
    peer.until(lambda: peer.angle("index_pip") > 80)
    browser.press("Pause")
    peer.until(lambda: peer.diagnostic("simulation")["paused"] == "true")
    browser.press("Reset")
    peer.until(lambda: peer.angle("ring_pip") == 0)

    twin.process.kill()
    browser.sees(f"Waiting for the node {peer.namespace}/mujoco_twin")
    replace_in(spec, "  pinky:\n", "")
    peer.twin(spec=spec, drive="servo")
    browser.sees(r"^(?![^]*(pinky|Waiting))[^]*tendon_flex_ring[^]*running")
    browser.slide_to_the_end(2)
    browser.sees(r"middle\s(9\d|100)%")
    peer.until(lambda: peer.angle("servo_middle") > 100)

    browser.page.close()
    peer.until(lambda: peer.node.count_subscribers(f"{peer.namespace}/markers") == 0)
    view.process.terminate()
    assert view.wait() == 0 and "Traceback" not in view.log


@pytest.mark.slow
def test_tabs_follow_restarts_and_say_when_their_server_is_stuck_or_gone(browser, second_browser, peer):
    """The short form of benchmarks/view_soak.py, which also times it."""
    view = peer.start("viewer.main", "--port", 0)
    tabs = [browser, second_browser]

    def both_see(pattern):
        for tab in tabs:
            tab.sees(pattern)

    def live_with(tension):
        return rf"^(?![^]*(Not live|Connecting))[^]*tendon_flex_index\s+[\d.]+ mm\s+{tension}"

    for tab in tabs:
        tab.visit(view, peer)
    for tension in (3, 7):
        twin = peer.twin(publish_rate=20)
        both_see(live_with("slack"))
        peer.until(lambda: peer.angle("index_mcp") < 1)
        peer.until(lambda: peer.angle("index_mcp") > 5, lambda pull=tension + 0.5: peer.pull("index", pull))
        both_see(live_with(rf"{tension}\."))
        if tension < 7:
            twin.process.kill()
            twin.wait()
    try:
        view.process.send_signal(signal.SIGSTOP)
        both_see("Not live: no news from the view's server")
    finally:
        view.process.send_signal(signal.SIGCONT)
    both_see(live_with(r"7\."))
    assert view.process.poll() is None and "Traceback" not in view.log
    view.process.kill()
    both_see("Not live: no news from the view's server")


def test_the_page_draws_the_running_hand_moves_its_arm_places_stops_reloads_and_follows_a_restart(browser, peer, spec):
    from geometry_msgs.msg import PoseStamped

    plain = overlay(spec, "").read_text()
    lab = overlay(spec, f"mount: {{model: {ROOT}/examples/arm/arm.xml, body: flange}}\nobjects: {{can: {CAN}}}")
    view = peer.start("viewer.main", "--port", 0)
    twin = peer.twin(spec=lab, publish_rate=10)
    lab.write_text("version: 1\nfingers: [")  # which the node has not read
    poses = peer.listen(PoseStamped, "objects/can/pose")
    browser.visit(view, peer)
    browser.sees(r"^(?![^]*Not live)[^]*reach[^]*running")

    browser.slide_to_the_end(5)
    peer.until(lambda: peer.angle("reach") == pytest.approx(np.degrees(0.25), abs=0.2))
    browser.press_stop()
    browser.sees(r"stopped[^]*Press Reset")
    browser.page.wait_for_selector("[role=slider][aria-disabled=true]", state="attached")
    client = peer.start("client.pull_fingers", "index=5")
    assert client.wait() == 1 and "has stopped index" in client.log
    browser.press("Reset")
    browser.sees(r"^(?![^]*Press Reset)[^]*running")

    turned = PoseStamped()
    turned.pose.position.z, turned.pose.orientation.w, turned.pose.orientation.x = 0.7, 0.6, 0.8
    peer.send("objects/can/set_pose", turned)
    peer.until(lambda: poses and poses[-1].pose.position.z == pytest.approx(0.7, abs=1e-3))
    browser.page.wait_for_function(f"{ANY_BODY_AT}(0.7)", polling=50)
    browser.press("Place")
    peer.until(lambda: poses[-1].pose.position.z == pytest.approx(0.5, abs=1e-3))
    peer.more_states(3)
    assert (poses[-1].pose.orientation.w, poses[-1].pose.orientation.x) == pytest.approx((0.6, 0.8), abs=1e-3)

    browser.press("Reload")
    browser.sees(r"Not reloaded: .*overlay\.yaml")
    aimed = browser.page.evaluate(f"{CAMERA}.toArray()")
    lab.write_text(plain)
    browser.press("Reload")
    browser.sees(r"^(?![^]*(reach|Not ))[^]*running")
    browser.page.wait_for_function(f"Math.abs({CAMERA}.x - {aimed[0]}) > 0.05", polling=50)
    assert "Traceback" not in view.log

    twin.process.kill()
    twin.wait()
    browser.sees("Waiting for the node")
    peer.twin(mirror="true", publish_rate=10)
    browser.sees(r"tendon_flex_ring[^]*no feed[^]*Not live: the hardware is not heard")
    assert browser.page.locator("[role=slider], #twin-stop:visible").count() == 0
    view.process.kill()
    browser.page.evaluate("{ const now = performance.now.bind(performance); performance.now = () => now() + 60e3 }")
    browser.sees("Not live: no news from the view's server")


@pytest.mark.slow
def test_a_mirror_s_page_has_no_sliders_shows_faults_and_fades_when_the_feed_dies(browser, peer):
    from sensor_msgs.msg import JointState

    view = peer.start("viewer.main", "--port", 0)
    peer.twin(mirror="true", publish_rate=20, mirror_timeout=3600)
    browser.visit(view, peer)
    browser.sees(r"tendon_flex_ring[^]*no feed[^]*Not live: the hardware is not heard")
    opacity = "getComputedStyle(window.__viserMutable.canvas).opacity"
    browser.page.wait_for_function(f"{opacity} < 0.5", polling=50)
    assert browser.page.locator("[role=slider], #twin-stop:visible").count() == 0

    limp = JointState(name=list(FINGERS), position=[0.0, 1.5, 0.0, 0.0, 0.0], effort=[1e-4] * 5)
    peer.until(lambda: peer.diagnostic("mirror")["index"] == "cord broken", lambda: peer.send(FEED, limp))
    browser.sees(r"^(?![^]*Not live)[^]*mirroring[^]*index: cord broken")
    browser.page.wait_for_function(f"{opacity} == 1", polling=50)
    assert peer.set_parameter("mirror_timeout", 0.1).successful
    browser.sees("Not live: the hardware is not heard")


def test_markers_draw_cords_and_objects_for_the_shipped_rviz_file(peer, spec):
    from sensor_msgs.msg import JointState
    from visualization_msgs.msg import Marker, MarkerArray

    manager = YAML(typ="safe").load(ROOT / "config/twin.rviz")["Visualization Manager"]
    (display,) = (each for each in manager["Displays"] if each["Class"].endswith("MarkerArray"))
    peer.twin(
        spec=overlay(
            spec, "objects: {can: {shape: cylinder, radius: 0.02, height: 0.1, position: [1, 0, 0.5], kind: static}}"
        )
    )
    heard, cords = peer.listen(MarkerArray, display["Topic"]["Value"]), peer.listen(JointState, "tendon_states")
    peer.pull("index", 20)
    peer.until(lambda: cords and peer.angle("index_dip") > 89.9 and max(map(abs, peer.states[-1].velocity)) < 0.01)
    heard.clear()
    peer.until(lambda: len(heard) > 1)

    markers = {marker.ns: marker for marker in heard[-1].markers}
    frame = f"{peer.namespace[1:]}/{manager['Global Options']['Fixed Frame']}"
    assert len(markers) == 11 and {marker.header.frame_id for marker in markers.values()} == {frame}
    taut, can = markers["cords/tendon_flex_index"], markers["objects/can"]
    segments = np.array([(point.x, point.y, point.z) for point in taut.points]).reshape(-1, 2, 3)
    length = cords[-1].position[cords[-1].name.index("tendon_flex_index")]
    assert np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1).sum() == pytest.approx(length, abs=1e-4)
    assert taut.color.r > 0.8 > taut.color.b and markers["cords/tendon_flex_ring"].color.b > 0.8
    assert (can.type, can.scale.x, can.scale.z, can.pose.position.x) == (Marker.CYLINDER, 0.04, 0.1, 1)
