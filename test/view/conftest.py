import re
import shutil

import pytest

from tendon_hand import TendonHandError

# Software WebGL at a tenth of the resolution and a few frames a second, or drawing takes a whole core.
FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"]
FLAGS += ["--disable-gpu-compositing", "--disable-accelerated-2d-canvas"]  # far slower on a software GPU
COARSE = "?fixedDpr=0.1"
FEW_FRAMES = """{
    const request = requestAnimationFrame.bind(window), timers = new Map();
    window.requestAnimationFrame = draw => {
        const timer = setTimeout(() => timers.set(timer, request(time => (timers.delete(timer), draw(time)))), 150);
        return timer;
    };
    const cancel = cancelAnimationFrame.bind(window);
    window.cancelAnimationFrame = timer => (clearTimeout(timer), cancel(timers.get(timer) ?? 0));
}"""
# The scene is still built and uploaded. Only its pixels are left out, whose shaders a software GPU takes long to make.
NO_PIXELS = """for (const name of Object.getOwnPropertyNames(WebGL2RenderingContext.prototype)) {
    if (/^(draw(Arrays|Elements|Range)|clear$|blit|generateMipmap)/.test(name)) {
        WebGL2RenderingContext.prototype[name] = () => {};
    }
}
const extension = WebGL2RenderingContext.prototype.getExtension;
WebGL2RenderingContext.prototype.getExtension = function (name) {
    const found = extension.call(this, name);
    return name === "WEBGL_multi_draw" ? new Proxy(found, {get: () => () => {}}) : found;
};"""


class Browser:
    """What a user does with the page, and reads in it."""

    def __init__(self, page, draws):
        self.page, self.requests = page, []
        page.set_default_timeout(60_000)
        page.add_init_script(FEW_FRAMES if draws else FEW_FRAMES + NO_PIXELS)
        page.on("request", lambda request: self.requests.append(request.url))

    def open(self, url):
        self.page.goto(url + COARSE)

    def visit(self, program, peer):
        peer.logged(program, "The live view is at")
        self.open(re.search(r"http://\S+", program.log)[0])

    def press(self, button):
        self.page.get_by_role("button", name=button, exact=True).dispatch_event("click")

    def press_stop(self):
        self.page.mouse.click(self.page.viewport_size["width"] - 60, 26)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.wait_for_function(f"innerWidth == {width}", polling=50)

    def choose(self, dropdown, option):
        self.page.get_by_role("combobox", name=dropdown).dispatch_event("click")
        self.page.get_by_role("option", name=option, exact=True).dispatch_event("click")

    def slide_to_the_end(self, number):
        self.page.get_by_role("slider").nth(number).press("End")

    def sees(self, pattern, present=True):
        """Wait for the page's text to match, and give the match's groups."""
        script = "([p, wanted]) => { const m = document.body.innerText.match(p); return wanted ? m : !m }"
        return self.page.wait_for_function(script, arg=[pattern, present], polling=50).json_value()


@pytest.fixture(scope="module")
def chromium():
    pytest.importorskip("mjviser", reason="the `view` extra is not installed")
    api = pytest.importorskip("playwright.sync_api", reason="the `test` extra is not installed")
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


def new_browser(chromium, request, monkeypatch):
    """Only the slow tests have it draw, and get every frame."""
    if not (is_slow := bool(request.node.get_closest_marker("slow"))):
        for period in ("_FRAME_PERIOD", "_NUMBERS_PERIOD"):
            monkeypatch.setattr(f"tendon_hand.view.live.page.{period}", 0.2)
    page = chromium.new_page(viewport={"width": 900, "height": 560})
    yield Browser(page, draws=is_slow)
    page.close()


browser = pytest.fixture(new_browser, name="browser")
second_browser = pytest.fixture(new_browser, name="second_browser")


@pytest.fixture(scope="session")
def opengl():
    pytest.importorskip("PIL", reason="the `view` extra is not installed")
    from tendon_hand.view.render.opengl import gl_context

    try:
        gl_context(8, 8).free()
    except TendonHandError as error:
        pytest.skip(str(error))
