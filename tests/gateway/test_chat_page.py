import pytest
from playwright.sync_api import expect

from benchmarks.sms.servers import wait_for
from tests.gateway.pages import Chat, check

TO_THE_LICENSE = ("hi", "austin", "yes", "yes", "i agree")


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


def test_a_photo_picked_offline_outlasts_the_tab_and_goes_with_its_caption(chat, deployment):
    chat.say(*TO_THE_LICENSE)
    context = chat.page.context
    context.set_offline(True)
    chat.type("this is my insurance card", send=False)
    chat.upload()
    expect(chat.unsent).to_contain_text("Not sent yet. It is kept")
    check(chat.page)
    chat.page.close()
    context.set_offline(False)
    (again := Chat(context.new_page())).page.goto("/")
    sent = again.page.locator("#messages .mine").last
    expect(sent.get_by_label("Filed under")).to_have_value("insurance")
    expect(sent.locator("img")).to_have_js_property("naturalWidth", 160)
    expect(sent.locator(".bubble")).to_have_text("this is my insurance card")

    sent.get_by_label("Filed under").select_option("registration")
    expect(again.last).to_contain_text("filed that as your vehicle registration")
    driver = deployment.store.driver(again.id)
    assert ([photo.step for photo in driver.photos], driver.answer("insurance").value) == (["registration"], None)
    check(again.page)


def test_a_stalled_upload_times_out_lets_texts_pass_and_can_be_retried_or_cancelled(chat, deployment):
    chat.page.clock.install()
    chat.say("hi")
    chat.page.route("**/chat/photos?*", lambda route: None)
    for colour in ("red", "blue"):
        chat.upload(colour)
    chat.type("austin")
    expect(chat.unsent.locator(".state")).to_contain_text(["Sending", "Waiting", "Waiting"])
    chat.unsent.nth(1).get_by_role("button", name="Cancel").tap()
    chat.page.clock.fast_forward(21_000)
    expect(chat.last).to_contain_text("21 years old")
    expect(chat.unsent).to_contain_text(["Not sent yet"])
    chat.page.unroute_all(behavior="ignoreErrors")
    chat.unsent.get_by_role("button", name="Retry").tap()
    expect(chat.unsent).to_have_count(0)
    assert len(wait_for(lambda: deployment.store.driver(chat.id).photos)) == 1


def test_a_refused_file_says_why_and_holds_up_nothing(chat):
    chat.page.set_input_files("#file", {"name": "a.png", "mimeType": "image/png", "buffer": b"not a picture"})
    expect(chat.unsent).to_contain_text("Not sent. That file is not a photo")
    chat.say("hi")


def test_a_text_shows_while_the_history_cannot_be_had(chat):
    chat.page.route("**/chat/state*", lambda route: route.abort())
    chat.page.reload()
    chat.type("hi")
    expect(chat.unsent).to_contain_text(["Sent"])


@pytest.mark.parametrize("left_by_an_older_page", [False, True])
def test_two_texts_written_offline_are_both_taken(chat, deployment, left_by_an_older_page):
    chat.say(*TO_THE_LICENSE)
    texts = ("yes", "registration is uploaded too")
    if left_by_an_older_page:
        seen = deployment.sql("SELECT max(id) FROM outbox WHERE driver_id = :id", id=chat.id)[0][0]
        unsent = [{"id": str(at), "text": text, "seen": seen} for at, text in enumerate(texts)]
        chat.page.evaluate("(unsent) => localStorage['firsttrip.unsent'] = JSON.stringify(unsent)", unsent)
        chat.page.reload()
    else:
        chat.page.context.set_offline(True)
        for text in texts:
            chat.type(text)
        chat.page.context.set_offline(False)
    expect(chat.last).to_contain_text("proof of insurance?")
    assert [answer.step for answer in deployment.store.driver(chat.id).answers[3:]] == ["license", "registration"]


def test_the_checklist_shows_the_city_under_the_operators_name_logo_and_colour(chat):
    chat.say("hi", "denver")
    chat.page.get_by_text("0 of 11 steps").tap()
    expect(chat.page.locator('[data-step="city"]')).to_contain_text("Denver")
    expect(chat.page.get_by_role("heading")).to_have_text("Drive with Juniper")
    expect(chat.page.locator("header")).to_have_css("background-color", "rgb(20, 97, 80)")
    expect(chat.page.locator("#logo")).not_to_have_js_property("naturalWidth", 0)
    check(chat.page)
