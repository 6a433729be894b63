"""Both pages in Chromium, with simulated drivers and staff."""

import io
import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageDraw
from playwright.sync_api import expect

expect.set_options(timeout=30_000)

PHONE, LAPTOP = {"width": 390, "height": 740}, {"width": 1280, "height": 760}


class Chat:
    def __init__(self, page):
        self.page, self.replies = page, page.locator("#messages .assistant")
        self.last, self.unsent = page.locator("#messages li").last, page.locator("#unsent li")

    def say(self, *texts):
        for text in texts:
            before = self.replies.count()
            self.type(text)
            expect(self.replies.nth(before)).to_be_attached()
        return self.last

    def type(self, text, send=True):
        self.page.get_by_label("Message", exact=True).fill(text)
        if send:
            self.page.keyboard.press("Enter")

    def upload(self, colour="lightgrey"):
        image = Image.new("RGB", (640, 400), colour)
        ImageDraw.Draw(image).text((180, 170), "Sample card", "black", font_size=48)
        image.save(file := io.BytesIO(), "PNG")
        self.page.set_input_files("#file", {"name": "a.png", "mimeType": "image/png", "buffer": file.getvalue()})

    @property
    def id(self):
        return self.page.evaluate("JSON.parse(localStorage['firsttrip.token'])").split(".")[0]


def check(page, name=None):
    """No finding of axe-core's, and nothing wider than the screen. SCREENSHOTS names a folder to keep a picture in."""
    assert [(each["id"], each["nodes"][0]["html"]) for each in Axe().run(page).response["violations"]] == []
    assert page.evaluate("[document.body, document.querySelector('main')].every((e) => e.scrollWidth <= innerWidth)")
    if name and (folder := os.environ.get("SCREENSHOTS")):
        page.screenshot(path=Path(folder) / f"{name}.png")


def begin(desk, name, reason=None):
    """Press a decision's button, and give its dialog."""
    desk.get_by_role("button", name=name, exact=True).click()
    if reason:
        desk.locator("#reason").fill(reason)
    return desk.locator("#confirm")


def confirm(desk):
    """Gives the text that the dialog had shown."""
    expect(desk.locator("#delivery")).not_to_be_empty()
    shown = desk.locator("#preview").text_content()
    desk.locator("#confirmed").click()
    expect(desk.locator("#confirm")).to_be_hidden()
    return shown


def decide(desk, name, reason=None):
    begin(desk, name, reason)
    return confirm(desk)
