"""The user's own screen, if there is one."""

import os
import sys
from threading import Thread

LOOPBACK = "127.0.0.1"


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def announce(url: str, open_browser: bool) -> None:
    print(f"The live view is at {url}", flush=True)
    if open_browser and has_display():  # with none, Python would start a text browser in this terminal
        import webbrowser

        Thread(target=webbrowser.open, args=(url,), daemon=True).start()
