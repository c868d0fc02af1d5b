"""The live view, in a real browser."""

import signal
import socket
import subprocess
import sys
import threading
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from routed_hands import one_finger, spooled_finger

from support import ROOT, overlay, refusal
from tendon_hand import Hand, HandState, Hinge, InputError, Scene, Slider, World
from tendon_hand.view.live.live_view import LiveView
from tendon_hand.view.live.simulation_thread import SimulationThread

HOSTILE = "<img src=x onerror=alert(1)> **a** &amp;"


def plotted(browser):
    """The top of the first plot, once its time axis has its ticks."""
    axes = """() => {
        const chart = Object.values(window.__viserTestpoints?.uplots ?? {})[0]?.chart;
        return chart?.axes[0]._values?.length > 2 && [chart.axes[0]._values, chart.scales.y.min, chart.scales.y.max];
    }"""
    times, low, high = browser.page.wait_for_function(axes, polling=50).json_value()
    assert (times[0], times[-1], low) == ("-10", "0", 0)
    return high


def test_the_controls_act_on_the_hand(browser, hand):
    with LiveView(hand, port=0) as view:
        browser.open(view.url)
        browser.sees(r"running .* real-time factor \d")
        assert plotted(browser) == 1
        browser.slide_to_the_end(1)
        browser.sees(r"index\s(9\d|100)% · middle\s0%")
        with view.editing():
            assert hand.state().closures["index"] > 0.89

        browser.press("Pause")
        stopped_at = float(browser.sees(r"paused · time ([\d.]+) s")[1])
        browser.press("Step")
        browser.sees(rf"paused · time (?!{stopped_at:.2f})")
        with view.editing():
            assert hand.time == pytest.approx(stopped_at + 0.01, abs=0.0051)
        browser.press("Reset")
        browser.sees(r"index\s0%[^]*paused · time 0.00 s")

        browser.press("Resume")
        browser.choose("Sliders", "force, N")
        browser.page.wait_for_selector("[role=slider][aria-valuemax='20']")
        browser.slide_to_the_end(2)
        browser.sees(r"tendon_flex_middle\s+[\d.]+ mm\s+2[01]\.\d+ N")
        browser.press("ball")
        browser.press("point")
        browser.sees(r"index\s0% · middle\s[3-9]\d% · ring\s[3-9]\d%")
        browser.sees(r"Contact, N thumb.* index\s0.0 · middle\s(?!0.0)")
        with view.editing():
            assert "offered" in hand.world.bodies

        browser.page.get_by_text("index: joints, rad").dispatch_event("click")
        browser.slide_to_the_end(6)
        browser.sees(r"index\s[3-9]\d%")
        assert browser.page.get_by_role("slider").count() == 8 and "cocontract" not in browser.page.inner_text("body")
    assert all(url.removeprefix("blob:").startswith((view.url, "data:")) for url in browser.requests)


@pytest.mark.slow
def test_sliders_follow_the_hand_and_an_object_can_be_chosen_again(browser, hand):
    def index_slider_reads(low, high):
        value = "+document.querySelectorAll('[role=slider]')[1]?.ariaValueNow"
        browser.page.wait_for_function(f"{low} <= {value} && {value} <= {high}", polling=50)

    hand.flex(index=0.79)
    hand.advance(1.0)
    tension = hand.state().tensions["tendon_flex_index"]
    with LiveView(hand, port=0, paused=True) as view:
        browser.open(view.url)
        index_slider_reads(0.78, 0.8)
        browser.choose("Sliders", "force, N")
        index_slider_reads(tension - 0.01, tension + 0.01)
        browser.choose("Sliders", "flexion, 0 to 1")
        index_slider_reads(0.78, 0.8)

        browser.press("ball")
        browser.sees("time 0.00 s")
        with view.editing():
            held_out_at = hand.world.bodies["offered"].position
            hand.world.bodies["offered"].position = (1, 1, 0.1)
            hand.advance(0.05)
        browser.sees("time 0.05 s")
        browser.press("ball")
        browser.sees("time 0.00 s")
        with view.editing():
            assert hand.world.bodies["offered"].position == pytest.approx(held_out_at)


@pytest.mark.slow
def test_plots_keep_their_time_ticks_and_buttons_and_pale_links_can_be_seen(browser, hand):
    hand.model.geom_rgba[:] = 1
    with LiveView(hand, port=0) as view:
        browser.open(view.url)
        assert plotted(browser) == 1
        browser.resize(390, 844)  # where the panels are made anew, while data keeps coming
        browser.page.wait_for_selector("[data-dock-region]", state="detached")
        browser.resize(768, 1024)
        browser.page.wait_for_selector("[data-dock-region]", state="attached")
        assert plotted(browser) == 1

        for name in ("Step", "Reset"):
            button = browser.page.get_by_role("button", name=name)
            color = np.array(button.evaluate(r"each => getComputedStyle(each).color.match(/\d+/g)"), float) / 255
            luminance = ((color + 0.055) / 1.055) ** 2.4 @ (0.2126, 0.7152, 0.0722)
            assert button.bounding_box()["height"] >= 24 and 1.05 / (luminance + 0.05) > 4.5  # as WCAG 2.2 asks

        browser.page.get_by_role("checkbox").evaluate("each => each.checked || each.click()")
        shade = """() => {
            const mesh = window.__viserMutable.nodeRefFromName["/bodies/0"]?.getObjectByProperty("isMesh", true);
            return mesh?.material.transparent && mesh.colorsTexture && mesh.getColorAt(0).r;
        }"""
        assert browser.page.wait_for_function(shade, polling=50).json_value() < 0.4


@pytest.mark.slow
def test_each_rendered_frame_has_a_cord_on_its_body(browser):
    world = World(gravity=(0, 0, 0))
    cart = world.add_box("cart", (0.1, 0.1, 0.1), position=(0.5, 0, 0), joint=Slider("rail", (1, 0, 0)))
    world.add_tendon("spring", [world.point(-1, 0, 0), cart.point()], stiffness=20 * cart.mass, rest=(1, 1))
    positions = """() => new Promise(done => {
        const seen = new Map(), {scene, nodeRefFromName} = window.__viserMutable;
        const x = name => nodeRefFromName[name].getObjectByProperty("isMesh", true).getMatrixAt(0).elements[12];
        scene.onAfterRender = () => {
            seen.set(x("/bodies/0"), x("/cords"));
            if (seen.size >= 12) done([...seen]);
        };
    })"""
    with LiveView(world, port=0) as view:
        browser.open(view.url)
        browser.sees(r"^(?![^]*Connecting)[^]*spring[^]*real-time factor")
        for body, middle_of_cord in browser.page.evaluate(positions):
            assert middle_of_cord == pytest.approx((body - 1) / 2, abs=1e-4)


@pytest.mark.parametrize("name", ["hand", "all"])
@pytest.mark.slow
def test_the_whole_model_is_in_the_free_space_at_any_size(browser, hand, name):
    """Each vertex is projected by the browser's own camera."""
    fits = """([width, height]) => {
        const {camera, canvas, nodeRefFromName} = window.__viserMutable;
        const box = canvas.getBoundingClientRect(), point = camera.position.clone();
        let reach = 0;
        for (const [name, node] of Object.entries(nodeRefFromName)) {
            const mesh = name.startsWith("/bodies/") && node?.getObjectByProperty("isMesh", true);
            for (let at = 0; mesh && at < mesh.geometry.attributes.position.count; at++) {
                point.fromBufferAttribute(mesh.geometry.attributes.position, at).applyMatrix4(mesh.getMatrixAt(0));
                point.applyMatrix4(mesh.matrixWorld).project(camera);
                reach = Math.max(reach, Math.abs(point.x), Math.abs(point.y));
            }
        }
        const corners = [box.left + 20, box.right - 20].flatMap(x => [[x, box.top + 9], [x, box.bottom - 9]]);
        const isFree = corners.every(([x, y]) => document.elementFromPoint(x, y) === canvas);
        const isLarge = box.width * box.height > 0.45 * width * height;
        return innerWidth === width && isFree && isLarge && 0.75 < reach && reach < 1;
    }"""
    with LiveView(hand if name == "hand" else Scene.load(name).world, port=0, paused=True) as view:
        browser.open(view.url)
        browser.page.add_style_tag(content=".mantine-Notifications-root {display: none}")  # of software WebGL
        browser.sees("paused")
        for width, height in ((390, 844), (768, 1024), (820, 1180), (1280, 720), (844, 390)):
            browser.page.set_viewport_size({"width": width, "height": height})
            browser.page.wait_for_function(fits, arg=[width, height], polling=200)


@pytest.mark.slow
def test_every_update_is_made_in_the_server_s_thread_and_a_stuck_page_says_so(browser, hand, monkeypatch):
    from viser.infra._async_message_buffer import AsyncMessageBuffer

    threads = set()
    push = AsyncMessageBuffer.push
    with LiveView(hand, port=0) as view:
        monkeypatch.setattr(AsyncMessageBuffer, "push", lambda *all: (threads.add(threading.get_ident()), push(*all)))
        browser.open(view.url)
        browser.sees(r"^(?![^]*Connecting)[^]*running")
        for button in ("cylinder", "fist", "Reset", "Pause"):
            browser.press(button)
        browser.choose("Sliders", "force, N")
        browser.sees("paused")
        with view.editing():  # the page's thread waits for this, while its socket stays open
            browser.sees("Not live: no news from the view's server")
        browser.sees("Not live", present=False)
    browser.sees("Not live: no news from the view's server")
    assert len(threads) == 1


@pytest.mark.slow
def test_any_hand_of_the_protocol_is_shown_and_commanded_until_it_falls_silent(browser, hand):
    def state():
        now = hand.state()
        return HandState(time=now.time, angles=now.angles, lengths=now.lengths, tensions=now.tensions)

    members = ("description", "pull", "reel", "flex", "turn", "move", "reach", "cocontract", "grip", "advance", "reset")
    other = SimpleNamespace(state=state, **{name: getattr(hand, name) for name in members})
    with LiveView(other, port=0) as view:
        browser.open(view.url)
        browser.sees(r"tendon_flex_index\s+[\d.]+ mm\s+slack")
        browser.slide_to_the_end(1)
        browser.sees(r"index\s(9\d|100)% · middle\s0%")
        assert browser.page.get_by_role("button", name="Pause").count() == 0
        other.advance = lambda seconds: None
        browser.sees("Not live: the hand's time stands still")


@pytest.mark.slow
def test_a_paused_page_follows_edits_and_shows_names_as_text(browser):
    world = World()
    arm = world.add_box("arm", (0.2, 0.1, 0.1), position=(0, 0, 1), joint=Hinge("hinge", (0, 1, 0)))
    cord = world.add_tendon(HOSTILE, [world.point(0, 0, 2), arm.point()])
    world.add_tendon("geared", [arm.joint.term()]).pull(3)
    with LiveView(world, port=0, paused=True) as view:
        browser.open(view.url + "/")
        browser.sees(r"1000.0 mm\s+slack\s+geared ◯\s+0.0000\s+3.00\n")
        assert browser.page.get_by_role("cell", name=HOSTILE).count() == 1
        assert browser.page.locator("img[src=x]").count() == 0
        with view.editing():
            cord.pull(4)
        browser.sees(r"1000.0 mm\s+4.00 N")
        with view.editing():
            cord.remove()
        browser.sees(r"^(?![^]*onerror)[^]*geared")
    assert world.time == 0


@pytest.mark.slow
def test_a_scene_is_served_and_another_can_be_chosen(browser):
    command = [sys.executable, "-c", "from tendon_hand.cli.main import main; main()", "scene", "elastic", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as program:
        try:
            browser.open(program.stdout.readline().split()[-1])
            browser.sees("bouncy_cord")
            browser.choose("Speed", "0.1 \N{MULTIPLICATION SIGN} real time")
            browser.sees(r"real-time factor 0\.(0\d|10)")
            browser.choose("Scene", "coupling")
            browser.sees(r"^(?![^]*bouncy_cord)[^]*arm_servo ◯")
            browser.choose("Speed", "1 \N{MULTIPLICATION SIGN} real time")
            browser.sees("A negative tension is a push")
        finally:
            program.send_signal(signal.SIGINT)
        assert program.wait(60) == 0 and program.stderr.read() == ""


def test_reload_takes_an_edited_spec_with_its_motors_and_a_bad_one_keeps_the_hand(spec):
    edited = overlay(spec, "")
    load = partial(Hand.load, edited)
    backend = SimulationThread({"hand": load}, "hand", paused=True, reload=load)
    assert backend.snapshot()[0].can_reload and not backend.snapshot()[0].joints[""]
    overlay(spec, f"mount: {{model: {ROOT}/examples/arm/arm.xml, body: flange}}")
    backend.reload()
    overlay(spec, "fingers: [")
    with pytest.raises(InputError, match=r"overlay\.yaml"):
        backend.reload()
    backend.command("move", {"reach": 0.1})
    for _ in range(40):
        backend.step()
    capabilities, status, _ = backend.snapshot()
    assert capabilities.joints[""]["reach"][1] == 0.25 and status.angles["reach"] == pytest.approx(0.1, abs=0.005)


def test_only_a_finger_whose_single_cords_oppose_each_other_can_cocontract(tmp_path):
    spooled = SimulationThread({"": partial(Hand.load, spooled_finger(tmp_path / "spooled"))}, "").snapshot()[0]
    assert spooled.joints["index"] == {"index1": (-0.5, 1.5), "index2": (-0.5, 1.5)} and not spooled.opposed_cords
    opposed = SimulationThread({"": partial(Hand.load, one_finger(tmp_path))}, "").snapshot()[0].opposed_cords
    assert opposed == {"index": ("near", "far", "back")}


@pytest.mark.slow
def test_a_finger_s_folder_moves_its_joints_apart_and_cocontracts_it(browser, tmp_path):
    with LiveView(Hand.load(one_finger(tmp_path)), port=0) as view:
        browser.open(view.url)
        browser.page.get_by_text("index: joints, rad").dispatch_event("click")
        browser.slide_to_the_end(2)
        browser.sees(r"index\s(49|5[01])%")
        browser.slide_to_the_end(3)
        browser.sees(r"near ◯\s+\S+\s+[1-4]\d\.\d+")


def test_an_address_that_cannot_be_had_is_an_error():
    pytest.importorskip("mjviser")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another port" in refusal("scene", "elastic", "--port", taken.getsockname()[1])
    assert "host is empty" in refusal("scene", "elastic", "--host", "")


def test_the_server_opens_no_tunnel_and_refuses_other_sites(monkeypatch):
    pytest.importorskip("mjviser")
    from websockets.exceptions import InvalidStatus
    from websockets.sync.client import connect

    from tendon_hand.view.live.server import Server

    monkeypatch.setattr("viser._viser.ViserTunnel", lambda *_, **__: pytest.fail("a tunnel was made"))
    server = Server("127.0.0.1", 0)
    try:
        assert server.request_share_url() is None
        with pytest.raises(InvalidStatus, match="403"):
            connect(server.url.replace("http", "ws"), origin="http://localhost.example.org", proxy=None)
    finally:
        server.stop()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can have no display")
def test_a_window_needs_a_display(monkeypatch):
    monkeypatch.setenv("DISPLAY", "")
    monkeypatch.setenv("WAYLAND_DISPLAY", "")
    assert "needs a display" in refusal("scene", "elastic", "--window")
