"""Tabs of Chromium, and `namesakes serve` for them to visit."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from namesakes.web import Access

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
LOCAL = re.compile(r"(blob:)?http://127\.0\.0\.1:")
ACCESS = Access("the-token-of-these-tests")
PATIENCE = 60_000  # milliseconds


@pytest.fixture(scope="session")
def serving():
    """`with serving(folder) as address`. A `launcher` is a command that starts the server.

    The address lacks the token, which each tab has as a cookie, and `serving.bearer` as a header.
    """

    @contextmanager
    def serve(folder, launcher=()):
        command = [*launcher, sys.executable, "-m", "namesakes", "serve", folder, "--port", "0"]
        env = os.environ | {"NAMESAKES_TOKEN": ACCESS.token}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as server:
            try:
                yield server.stdout.readline().partition("?")[0]
            finally:
                server.terminate()

    serve.bearer = {"authorization": f"Bearer {ACCESS.token}"}
    return serve


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("needs chromium")
    playwright.expect.set_options(timeout=PATIENCE)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


class Tab:
    """A Playwright page that notes failed scripts, and requests to other hosts."""

    def __init__(self, browser):
        self._page, self.faults = browser.new_page(), []
        cookie = {"name": ACCESS.cookie, "value": ACCESS.token, "url": "http://127.0.0.1"}
        self.context.add_cookies([cookie])
        note = self.faults.append
        self.set_default_timeout(PATIENCE)
        self.on("pageerror", lambda error: note(error))
        self.on("console", lambda line: "Content Security" in line.text and note(line.text))
        self.on("request", lambda request: LOCAL.match(request.url) or note(request.url))

    def __getattr__(self, name):
        return getattr(self._page, name)

    def press_keys(self, *keys):
        """Each once the page is drawn."""
        for key in keys:
            self.locator("main[aria-busy], main:empty, main:has(noscript)").wait_for(
                state="detached"
            )
            self.keyboard.press(key)


def _tab(browser):
    tab = Tab(browser)
    yield tab
    tab.close()
    assert not tab.faults


page = pytest.fixture(_tab, name="page")
other_page = pytest.fixture(_tab, name="other_page")
