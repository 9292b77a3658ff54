import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from web_support import PATIENCE, Server

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 800}}


@pytest.fixture
def serve():
    """Starts a server on a campaign. None may log an error."""
    servers = []

    def start(campaign, *options):
        servers.append(Server(campaign.root, *options))
        return servers[-1]

    yield start
    assert [server.stop() for server in servers] == [""] * len(servers)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def sit(browser):
    """Opens a seat's link on a device of its own. No page may throw, break its CSP or reach elsewhere."""
    contexts, faults = [], []

    def open_page(seat, phone=True, motion="reduce"):
        contexts.append(browser.new_context(**(PHONE if phone else LAPTOP), reduced_motion=motion))
        page, origin = contexts[-1].new_page(), seat.link.partition("/t/")[0]
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        page.goto(seat.link)
        page.wait_for_selector("body[data-live]")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
