"""The page during teleoperation."""

from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import numpy as np
import pytest
from vision_support import synthetic_landmarks, write_landmarks

from tendon_hand import teleop


def test_a_file_waits_for_the_browser_is_drawn_and_ends_without_an_alarm(browser, tmp_path):
    source = write_landmarks(tmp_path / "hand.csv", 15 * [synthetic_landmarks(curl=0.3)])
    urls, said = SimpleQueue(), SimpleQueue()
    with ThreadPoolExecutor(1) as thread:
        run = thread.submit(teleop, source, view=urls.put, view_port=0, progress=said.put)
        assert said.get(timeout=60).startswith("Waiting for a browser")
        browser.open(urls.get())
        browser.sees("Teleoperation has ended")
        assert run.result().frames_with_hand
    green_pixels = """() => {
        const image = [...document.images].find(each => each.naturalWidth == 480);
        if (!image) return 0;
        const context = new OffscreenCanvas(480, 360).getContext("2d");
        context.drawImage(image, 0, 0);
        const {data} = context.getImageData(0, 0, 480, 360);
        return data.filter((red, at) => at % 4 == 0 && data[at + 1] > red + 80).length;
    }"""
    assert browser.page.wait_for_function(green_pixels, polling=50).json_value() > 21 * 20
    browser.page.evaluate("{ const now = performance.now.bind(performance); performance.now = () => now() + 60e3 }")
    browser.page.wait_for_timeout(300)  # the page looks at its clock four times a second
    assert browser.page.inner_text("#twin-alerts") == "Teleoperation has ended."
    assert browser.page.locator(".mantine-Button-root:visible, #twin-stop:visible").count() == 0


@pytest.mark.slow
def test_the_page_shows_the_camera_with_its_landmarks(browser, hand):
    pytest.importorskip("mediapipe", reason="the `vision` extra is not installed")
    from tendon_hand.vision.landmarks import LandmarkFrame
    from tendon_hand.vision.robots import SimulatedRobot
    from tendon_hand.vision.teleop_view import served

    hand.advance(0.25)
    with served(SimulatedRobot(hand, real_time=True), "127.0.0.1", 0) as (feed, page):
        feed.show("<Seen>", LandmarkFrame(0, None, np.full((21, 2), 100), np.zeros((720, 1280, 3), np.uint8)))
        browser.open(page.url)
        browser.sees("<Seen> · time 0.25 s")
        browser.page.wait_for_function("[...document.images].some(each => each.naturalWidth == 480)")
        assert feed.camera()[38, 38].tolist() == [0, 158, 115]
