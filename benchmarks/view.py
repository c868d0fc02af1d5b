"""The node's pace while a real browser shows it, under changing commands over real DDS.

    python benchmarks/view.py [--seconds 30]

The browser draws in software, on one core. Exits 1 if the pace is out by more than 1%.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import psutil
from node import CLOCKED_TWIN, Load, join_ros
from playwright.sync_api import Page, sync_playwright

FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"]
FLAGS += ["--disable-gpu-compositing", "--disable-accelerated-2d-canvas"]  # far slower on a software GPU
VIEW = ["-m", "mujoco_twin.viewer.main", "--port", "0"]
MAX_ERROR = 0.01


def find_chromium() -> str:
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        sys.exit("error: this needs Chromium. Install it, as with `sudo apt install chromium`.")
    return chromium


@contextmanager
def attached_page(chromium: str) -> Iterator[Page]:
    command = [sys.executable, *VIEW]
    cores = os.sched_getaffinity(0)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as view, ExitStack() as stack:
        try:
            # With no GPU, WebGL would take every core that it is given. Child processes inherit this.
            os.sched_setaffinity(0, {max(cores)})
            playwright = stack.enter_context(sync_playwright())
            os.sched_setaffinity(0, cores)
            page = playwright.chromium.launch(executable_path=chromium, args=FLAGS).new_page()
            page.goto(view.stdout.readline().split()[-1])
            yield page
        finally:
            view.terminate()


@contextmanager
def frozen_browser() -> Iterator[None]:
    """Its connection stays open, and nothing is read from it."""
    processes = [each for each in psutil.Process().children(recursive=True) if "chrom" in each.name()]
    try:
        for each in processes:
            each.suspend()
        yield
    finally:
        for each in processes:
            each.resume()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=30, help="for which each case is measured")
    seconds = parser.parse_args().seconds
    chromium = find_chromium()
    join_ros()
    load = Load()
    rows = {"no view": load.measure(CLOCKED_TWIN, seconds)}
    with attached_page(chromium) as page:
        rows["a browser attached"] = load.measure(CLOCKED_TWIN, seconds)
        page.get_by_role("cell", name="tendon_flex_index").wait_for(timeout=60_000)  # so it did show the node
        with frozen_browser():
            rows["the browser frozen"] = load.measure(CLOCKED_TWIN, seconds)
        page.close()
        rows["the browser closed"] = load.measure(CLOCKED_TWIN, seconds)
    print(f"{'':20}{'real-time factor':>18}{'states, Hz':>12}{'node CPU':>10}")
    missed = {case for case, usage in rows.items() if abs(usage.real_time_factor - 1) > MAX_ERROR}
    for case, usage in rows.items():
        mark = "   MISSED" if case in missed else ""
        print(f"{case:20}{usage.real_time_factor:18.4f}{usage.rate:12.1f}{usage.cpu:10.1%}{mark}")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
