"""Both pages in Chromium, with simulated drivers and staff."""

import io
import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageDraw
from playwright.sync_api import expect, sync_playwright

from benchmarks.sms.deployment import STAFF_TOKEN
from firsttrip.store import turns

expect.set_options(timeout=30_000)

MARKUP = '<img src=x onerror="window.ran=1"><b>bold</b>'


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs Chromium installed")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser


class Chat:
    def __init__(self, page):
        self.page, self.replies = page, page.locator("#messages .assistant")
        self.last = page.locator("#messages li").last

    def say(self, *texts):
        for text in texts:
            before = self.replies.count()
            self.type(text)
            expect(self.replies.nth(before)).to_be_attached()
        return self.last

    def type(self, text):
        self.page.get_by_label("Message", exact=True).fill(text)
        self.page.keyboard.press("Enter")

    def upload(self, colour):
        image = Image.new("RGB", (640, 400), colour)
        ImageDraw.Draw(image).text((180, 170), "Sample card", "black", font_size=48)
        image.save(file := io.BytesIO(), "PNG")
        self.page.set_input_files("#file", {"name": "a.png", "mimeType": "image/png", "buffer": file.getvalue()})

    @property
    def id(self):
        return self.page.evaluate("JSON.parse(localStorage['firsttrip.token'])").split(".")[0]


@pytest.fixture
def open_page(browser, deployment):
    contexts, problems = [], []

    def open_page(path, **options):
        contexts.append(context := browser.new_context(base_url=deployment.url, **options))
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request", lambda request: request.url.startswith((deployment.url, "data:")) or problems.append(request)
        )
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def chat(open_page):
    page = open_page("/", viewport={"width": 375, "height": 720}, has_touch=True, device_scale_factor=1.5)
    expect(page.locator("#intro")).to_be_visible()
    return Chat(page)


@pytest.fixture
def desk(open_page):
    page = open_page("/staff", viewport={"width": 1280, "height": 760})
    page.get_by_label("Staff token").fill(STAFF_TOKEN)
    page.keyboard.press("Enter")
    expect(page.get_by_role("searchbox")).to_be_visible()
    return page


def check(page, name):
    """No serious finding of axe-core's. SCREENSHOTS names a folder to keep a picture in."""
    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")] == []
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def decide(desk, title, button="Approve"):
    form = desk.locator("#decision")
    form.get_by_role("combobox").select_option(label=title)
    form.get_by_role("button", name=button).click()


def test_from_hello_to_a_first_trip_with_a_photo_rejected_and_then_approved(chat, desk, deployment):
    check(chat.page, "start")
    for quick in ("Hi, let's start", "Austin"):
        chat.page.get_by_role("button", name=quick).tap()
    expect(chat.last).to_contain_text("21 years old")
    chat.say("im 34", "been driving since i was 16", "I agree")
    chat.upload("lightgrey")
    expect(chat.last).to_contain_text("for our team to review")
    chat.say("sent it monday", "will do it tonight")
    check(chat.page, "chat")

    desk.locator(f'[data-driver="{chat.id}"]', has_text="photo to review").click()
    review = desk.locator(".to-review")
    expect(review.locator("img")).to_have_js_property("naturalWidth", 640)
    review.get_by_label("Reason for a rejection").fill("It is blurred")
    check(desk, "desk")
    review.get_by_role("button", name="Reject").click()
    expect(chat.last).to_contain_text("It is blurred")
    chat.upload("lightblue")
    review.get_by_role("button", name="Approve").click()
    expect(chat.last).to_contain_text("has verified your driver's license")

    while (asked := deployment.store.driver(chat.id)).stage != "approval":
        chat.say("yes" if asked.open_question else "i uploaded my insurance")
    expect(chat.last).to_contain_text("waiting for approval")
    decide(desk, "Approval to drive")
    expect(chat.last).to_contain_text("approved to drive")
    decide(desk, "First trip")
    expect(chat.last).to_contain_text("completed your first trip")
    chat.page.get_by_text("11 of 11 steps").tap()
    expect(chat.page.locator('[data-step="license"]')).to_contain_text("Verified")
    check(chat.page, "checklist")

    desk.get_by_role("link", name="Funnel").click()
    expect(desk.get_by_role("row", name="finished").get_by_role("cell").first).not_to_have_text("0")
    check(desk, "funnel")
    desk.get_by_role("link", name="Experiment").click()
    expect(desk.frame_locator("#experiment").locator(".verdict")).to_contain_text("too early")


def test_a_hand_over_and_back_by_keyboard(chat, desk):
    chat.say("hi", "denver", "yes", "can i talk to a person")
    desk.locator(f'[data-driver="{chat.id}"]', has_text="asked for a person").press("Enter")
    expect(desk.locator("#who")).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        desk.keyboard.press(key)
    expect(chat.page.locator("#speaker")).to_contain_text("A person")
    replies = chat.replies.count()
    chat.type("yes i have")
    expect(desk.locator("#messages .driver").last).to_contain_text("yes i have")

    desk.get_by_label("Message to the driver").fill("send a photo of your license")
    for key in ("Tab", "Enter"):
        desk.keyboard.press(key)
    expect(desk.locator("#scores")).to_contain_text("Politeness 0.")
    suggested = desk.get_by_label("Message to the driver").input_value()
    assert "send a photo of your license" in suggested and len(suggested) > 32
    for key in ("Tab", "Tab", "Enter"):
        desk.keyboard.press(key)
    expect(chat.page.locator(".staff .bubble")).to_have_text(suggested)
    assert chat.replies.count() == replies

    desk.get_by_role("button", name="Hand back").press("Enter")
    expect(chat.last).to_contain_text("at least 1 year?")
    expect(desk.locator(f'[data-driver="{chat.id}"]')).to_have_count(0)
    chat.page.get_by_role("button", name="Yes").press("Enter")
    expect(chat.last).to_contain_text("I AGREE")
    expect(chat.page.get_by_label("Message", exact=True)).to_be_focused()


def test_a_corrected_reading_mends_the_record_and_is_kept(chat, desk, deployment):
    chat.say("hi", "austin", "nope")
    desk.goto(f"/staff#driver/{chat.id}")
    expect(desk.locator(".reading")).to_contain_text("Read as no")
    desk.locator(".reading").get_by_role("button", name="Yes").click()
    expect(chat.last).to_contain_text("at least 1 year?")
    assert deployment.store.driver(chat.id).answer("age").value == "yes"
    with deployment.store.transaction() as connection:
        kept = [(each.question, each.answer, each.label) for each in turns.labels(connection)]
    assert kept == [("Are you at least 21 years old?", "nope", "yes")]


def test_history_outlasts_a_reload_a_lost_answer_and_a_restart(chat, deployment):
    chat.say("hi")
    # The server gets the message, and the page never hears that it did.
    chat.page.route("**/chat/state*", lambda route: route.abort())
    chat.page.route("**/chat/messages", lambda route: (route.fetch(), route.abort()))
    with chat.page.expect_event("requestfailed", lambda request: request.method == "POST"):
        chat.type("chicago")
    chat.page.reload()
    chat.page.unroute_all(behavior="ignoreErrors")
    expect(chat.last).to_contain_text("23 years old")
    deployment.kill("gateway")
    expect(chat.page.get_by_role("status")).to_contain_text("Reconnecting")
    chat.say("yes")
    expect(chat.page.locator(".mine .bubble")).to_have_text(["hi", "chicago", "yes"])
    expect(chat.page.get_by_role("status")).to_be_empty()


def test_markup_stays_text_on_both_pages(chat, desk, deployment):
    chat.say("hi", "austin", MARKUP)
    deployment.api("/drivers", {"phone": "512 555 0777", "name": MARKUP})
    desk.goto(f"/staff#driver/{chat.id}")
    for typed in ("bold", "(512) 555-0777"):
        desk.get_by_role("searchbox").fill(typed)
        expect(desk.locator("#list strong")).to_have_text([MARKUP])
    for page in (chat.page, desk):
        expect(page.locator(".bubble", has_text="bold")).to_have_text(MARKUP)
        assert (page.locator("b, img").count(), page.evaluate("window.ran")) == (0, None)


def test_a_link_continues_a_text_conversation_on_the_web(phone, open_page):
    phone.reach("license")
    phone.say("can i continue this on the web")
    link = next(word for word in phone.last["body"].split() if "#link=" in word)
    chat = Chat(open_page(link.removeprefix(phone.twilio.public_url)))
    expect(chat.last).to_contain_text("your driver's license?")
    expect(chat.say("not yet")).to_contain_text("vehicle registration?")
    assert phone.gets_nothing_more()
    # The last question on their phone is still the old one, so this yes is not about the registration.
    phone.say("yes")
    assert phone.record.answer("registration") is None
    stranger = open_page(link.removeprefix(phone.twilio.public_url).replace("#link=", "#link=0"))
    expect(stranger.get_by_role("status")).to_contain_text("expired")
