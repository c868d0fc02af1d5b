"""Regenerates every picture in docs/images. It needs OpenGL, and Chromium for those of pages.

python scripts/figures.py [NAME...]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from routing_figure import draw_routings
from teleop_figure import draw_teleop

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
PROGRAM = [sys.executable, "-c", "from tendon_hand.cli.main import main; main()"]
CHROMIUM_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"]
CHROMIUM_FLAGS += ["--disable-gpu-compositing", "--disable-accelerated-2d-canvas"]  # far slower on a software GPU


def verb(words: str, out: Path) -> None:
    subprocess.run([*PROGRAM, *words.split(), out], check=True, stdout=subprocess.DEVNULL)


@contextmanager
def browser_page(width: int, height: int) -> Iterator[Page]:
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        sys.exit("error: pictures of pages need Chromium. Install it, as with `sudo apt install chromium`.")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS).new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.set_default_timeout(120_000)
        yield page


def live_view(out: Path) -> None:
    with subprocess.Popen([*PROGRAM, "view", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            with browser_page(1300, 720) as page:
                page.goto(server.stdout.readline().split()[-1] + "?fixedDpr=1")
                page.add_style_tag(content=".mantine-Notification-root {display: none}")  # of software WebGL
                for button in ("fist", "open", "pinch", "Pause"):
                    page.get_by_role("button", name=button).dispatch_event("click")
                    page.wait_for_timeout(2500)
                page.screenshot(path=out)
        finally:
            server.terminate()


def stopped_view(out: Path) -> None:
    """Of an emulated hand, with a servo that has fallen silent."""
    sys.path.insert(0, str(IMAGES.parents[1] / "test"))
    from hardware_support import wired

    from tendon_hand import Emulator, LiveView, RealHand

    with tempfile.TemporaryDirectory() as folder, browser_page(1300, 560) as page:
        spec = wired(Path(folder), "hls")
        with Emulator(spec) as bus, RealHand.connect(spec, port=bus.port) as hand, LiveView(hand, port=0) as view:
            page.goto(view.url + "?fixedDpr=1")
            page.add_style_tag(content=".mantine-Notification-root {display: none}")
            page.get_by_role("button", name="pinch").dispatch_event("click")
            page.wait_for_timeout(3000)
            bus.add_fault("silent", "index")
            page.get_by_role("button", name="Stop").dispatch_event("click")
            page.get_by_text("pull_index may still have torque").wait_for()
            page.wait_for_timeout(3000)
            page.screenshot(path=out)


def report(out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, browser_page(1150, 1090) as page:
        verb("report --out", Path(folder, "report.html"))
        page.goto(Path(folder, "report.html").as_uri())
        page.screenshot(path=out)


def arm(out: Path) -> None:
    """The arm's example, through its own camera's topic."""
    import rclpy
    from PIL import Image
    from sensor_msgs.msg import Image as ImageMessage

    os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_DOMAIN_ID="89")
    rclpy.init()
    node = rclpy.create_node("figures")
    heard: list[ImageMessage] = []
    node.create_subscription(ImageMessage, "cameras/overview/image_raw", heard.append, 10)
    example = IMAGES.parents[1] / "examples" / "arm"
    parameters = [f"spec:={example / 'hand.yaml'}", "publish_clock:=true", "real_time_factor:=0.25", "camera_rate:=3"]
    words = [word for parameter in parameters for word in ("-p", parameter)]
    with subprocess.Popen([sys.executable, "-m", "mujoco_twin.node.main", "--ros-args", *words]) as twin:
        try:
            while not heard and twin.poll() is None:
                rclpy.spin_once(node, timeout_sec=0.1)
            with subprocess.Popen([sys.executable, example / "pick_and_place.py"]) as run:
                while run.poll() is None:
                    rclpy.spin_once(node, timeout_sec=0.1)
        finally:
            twin.terminate()
    stamps = [1e3 * each.header.stamp.sec + 1e-6 * each.header.stamp.nanosec for each in heard]
    first, *rest = (Image.frombytes("RGB", (each.width, each.height), bytes(each.data)) for each in heard)
    durations = [later - earlier for earlier, later in pairwise(stamps)] + [500]
    first.save(out, save_all=True, append_images=rest, duration=durations, loop=0)


def tracked(out: Path) -> None:
    """A synthetic film, as the tests make it."""
    sys.path.insert(0, str(IMAGES.parents[1] / "test"))
    from film_support import motion, rendered, write_film

    from tendon_hand import Hand, track
    from tendon_hand.logs.log import Command

    times = [at / 10 for at in range(16)]
    commands = [Command(time, "flex", "index", max(0.7 * time - 0.1, 0)) for time in times]
    pictures = rendered(motion(Hand.load(), commands, times)[0])
    with tempfile.TemporaryDirectory() as folder:
        track(write_film(Path(folder, "film.mp4"), times, pictures, noise=0), preview=out)


FIGURES: dict[str, Callable[[Path], None]] = {
    "hand.gif": partial(verb, "render --size 360x480 --fps 20 --drive servo --out"),
    "dexterous.gif": draw_teleop,
    "open.png": partial(verb, "render --size 360x480 --out"),
    "fist.png": partial(verb, "render --size 360x480 --pose fist --see-through --out"),
    "ball.png": partial(verb, "render --size 360x480 --object ball --drive servo --out"),
    "all.png": partial(verb, "scene all --size 1080x600 --frames 160 --screenshot"),
    "fidelities.png": partial(verb, "scene fidelities --size 720x480 --frames 110 --screenshot"),
    "grasp.png": partial(verb, "scene grasp --size 360x480 --frames 150 --screenshot"),
    "grasps.png": partial(verb, "grasp --spec config/dexterous.yaml --force --out"),
    "simulate.png": partial(verb, "simulate --pull index=5 --flex thumb=0.5 --seconds 1.5 --plot"),
    "compare.png": partial(verb, "compare --plot"),
    "routings.png": draw_routings,
    "arm.gif": arm,
    "report.png": report,
    "markers.png": partial(verb, "track --sheet"),
    "track.png": tracked,
    "view.png": live_view,
    "stop.png": stopped_view,
}

if __name__ == "__main__":
    if strangers := set(sys.argv[1:]) - FIGURES.keys():
        sys.exit(f"error: no figure is called {', '.join(sorted(strangers))}. Use any of: {', '.join(FIGURES)}.")
    IMAGES.mkdir(exist_ok=True)
    for name in sys.argv[1:] or FIGURES:
        FIGURES[name](IMAGES / name)
        print(f"Wrote {IMAGES / name}", flush=True)
