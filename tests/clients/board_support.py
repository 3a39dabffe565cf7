"""What the tests of `damka serve` share: a server, headless Chromium, and a hand on the board."""

import atexit
import functools
import os
import re
import shutil
import subprocess
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from support import DAMKA, ClientTest

BROWSERS = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 375, "height": 740}

# The second move walks into the coup de mazette, which costs two men.
TRAP = (Path(__file__).parents[2] / "docs" / "example.pdn").read_text()
ANNOTATED = """[Event "Club night"] [Date "1999.12.31"] [White "Anna"] [Black "Boris"]
[Result "2-0"] [GameType "20"] [Weather "fine"]
{Before it all} 1. 32-28! {The usual} 19-23 $14 ({Or} 1... 18-23 2. 38-32 (2. 37-32? 23-29) 12-18)
{after the variation} 2. 28x19 14x23 3. 37-32 10-14 *"""

# Playwright's own waiting polls, which would take longer than all that it waits for.
SETTLED = """new Promise((resolve, reject) => {
    const check = () => document.body.dataset.busy === "false" && resolve();
    new MutationObserver(check).observe(document.body, { attributes: true });
    AbortSignal.timeout(30_000).onabort = () => reject(new Error("the board is stuck"));
    check();
})"""
FORGET = """new Promise((resolve) => {
    [sessionStorage, localStorage].forEach((it) => it.clear());
    indexedDB.deleteDatabase("damka").onsuccess = () => resolve();
})"""
SAVE = """new Promise((resolve) => {
    const { click } = HTMLAnchorElement.prototype;
    const { createObjectURL } = URL;
    URL.createObjectURL = (file) => (resolve(file.text()), "");
    HTMLAnchorElement.prototype.click = () => {
        [HTMLAnchorElement.prototype.click, URL.createObjectURL] = [click, createObjectURL];
    };
    document.getElementById("save").click();
})"""
CENTRE = """(name) => {
    const box = document.querySelector(`[data-pick="${name}"]`).getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}"""

expect.set_options(timeout=30_000)


class Server:
    def __init__(self, port=0, flags=()):
        command = [DAMKA, "serve", f"--port={port}", "--hash=4", *flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address, self.port = re.search(
            r"(http\S+:(\d+)/)", self.process.stdout.readline()
        ).groups()

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@functools.cache
def browser():
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    program = next(filter(None, map(shutil.which, BROWSERS)))
    return playwright.chromium.launch(executable_path=program)


@functools.cache
def shared_server():
    server = Server()
    atexit.register(server.stop)
    return server


def convert(text, *flags):
    command = [DAMKA, "pdn", "convert", "-", *flags]
    data = text.encode() if isinstance(text, str) else text
    return subprocess.run(command, input=data, capture_output=True).stdout.decode()


def body(pdn):
    """The moves of a game, with single blanks between their words."""
    return " ".join(re.sub(r"(?m)^\[\w+ \".*", "", pdn).split())


class Tab:
    """One tab of the browser, with the page in it."""

    def __init__(self, page, address):
        self.page = page
        self.moves = self.page.locator("#moves button")
        self.current = self.page.locator("#moves [aria-current]")
        self.status, self.notice = self.page.locator("#status"), self.page.locator("#notice")
        self.page.goto(address)
        self.settle()

    def settle(self):
        self.page.evaluate(SETTLED)

    def reload(self):
        self.page.reload()
        self.settle()

    def let_the_clock_run(self, seconds):
        """Playwright's own clock is not used, since a timer that is due can undo its leap."""
        self.page.locator(".clock.running").wait_for()
        leaps = """(milliseconds) => {
            const now = performance.now.bind(performance);
            performance.now = () => now() + milliseconds;
        }"""
        self.page.evaluate(leaps, seconds * 1000)

    def show(self, control):
        """Opens the panel of a control, unless it is open."""
        opens = """(control) => {
            const panel = control.closest("[role=tabpanel][hidden]");
            if (panel) document.getElementById(panel.getAttribute("aria-labelledby")).click();
            control.closest("details")?.setAttribute("open", "");
        }"""
        self.page.evaluate(f"(it) => ({opens})(document.querySelector(it))", control)
        return self.page.locator(control)

    def press(self, control):
        self.show(control).click(force=True)
        self.settle()

    def choose(self, control, value):
        self.show(control).select_option(value)
        self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def centre(self, name):
        return self.page.evaluate(CENTRE, name)

    def click(self, *squares):
        for square in squares:
            self.page.mouse.click(*self.centre(square))
        self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*self.centre(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.centre(end), steps=2)
        self.page.mouse.up()
        self.settle()

    def go(self, move):
        self.moves.get_by_text(move, exact=True).first.click()
        self.settle()

    def set_up(self, fen):
        self.show("#fen").fill(fen)
        self.press("#set-fen")

    def fen(self):
        return self.page.input_value("#fen")

    def open(self, text, name="club.pdn"):
        data = text.encode() if isinstance(text, str) else text
        self.page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": data})
        self.settle()

    def save(self):
        """What Save would download. A real download takes Chromium a second."""
        return self.page.evaluate(SAVE)

    def download(self):
        with self.page.expect_download() as download:
            self.press("#save")
        return Path(download.value.path()).read_bytes().decode()

    def pdn(self):
        """The game on the board. That takes no click, so the focus and the panels stay."""
        click, text = (
            "document.getElementById('export').click()",
            "document.getElementById('pdn').value",
        )
        return self.page.evaluate(f"{SETTLED}.then(() => ({click}, {SETTLED})).then(() => {text})")

    def comment(self, text):
        self.show("#comments").get_by_label("Comment", exact=True).first.fill(text)


def new_context(address, troubles, **options):
    context = browser().new_context(**{"viewport": LAPTOP, **options})
    context.on("weberror", lambda it: troubles.append(it.error))
    context.on("request", lambda it: address in it.url or troubles.append(it.url))
    return context


@functools.cache
def shared_page():
    """A new window costs Chromium more than most tests do."""
    troubles = []
    return new_context(shared_server().address, troubles).new_page(), troubles


class BoardTest(ClientTest):
    """Starts with an empty store. Fails on a script's error, or a request to another host."""

    def setUp(self):
        super().setUp()
        (self.page, troubles), self.address = shared_page(), shared_server().address
        self.page.goto(f"{self.address}icon.svg")
        self.page.evaluate(FORGET)
        self.page.set_viewport_size(LAPTOP)
        troubles.clear()
        self.addCleanup(self.assertEqual, troubles, [])
        self.addCleanup(self.page.unroute_all)
        self.tab = Tab(self.page, self.address)

    def other_browser(self, **options):
        """A tab that shares nothing with the first."""
        troubles = []
        context = new_context(self.address, troubles, **options)
        self.addCleanup(self.assertEqual, troubles, [])
        self.addCleanup(context.close)
        return Tab(context.new_page(), self.address)

    def other_tab(self):
        page = self.page.context.new_page()
        self.addCleanup(page.close)
        return Tab(page, self.address)
