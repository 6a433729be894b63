"""Who may call the pages' routes, and how much."""

import io
import json
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from benchmarks.sms.deployment import STAFF_TOKEN
from benchmarks.sms.servers import wait_for
from benchmarks.sms.twilio_stand_in import request
from firsttrip.project.project import Project
from firsttrip.store import experiments
from firsttrip.web.tokens import Tokens
from tests.gateway.conftest import Visitor, log_in

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.fixture
def visitor(deployment):
    return Visitor(deployment)


@pytest.fixture(scope="module")
def staff(deployment):
    cookie = log_in(deployment, token=STAFF_TOKEN)

    def call(path, body=None):
        data = None if body is None else json.dumps(body).encode()
        return request(f"{deployment.url}/staff/api{path}", data, {"Cookie": cookie, "Origin": deployment.url})

    return call


def png():
    Image.new("RGB", (40, 30)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_one_driver_is_refused_anothers_history_and_photos(deployment, visitor, staff):
    visitor.say("hi, my password is quokka")
    assert visitor.call("/chat/photos?id=1", png())[0] == 202
    photo = f"/photos/{visitor.id}/0"
    assert wait_for(lambda: staff(photo)[0] == 200)
    other = Visitor(deployment)
    assert b"quokka" not in other.call(f"/chat/state?driver_id={visitor.id}")[1]
    assert other.call("/chat/messages", {"id": "1", "text": "hi", "driver_id": visitor.id})[0] == 400
    assert other.call("/chat/session", {"link": visitor.token})[0] == 401
    other.headers["Cookie"] = f"firsttrip_staff={other.token}"
    assert [each.call(f"/staff/api{photo}")[0] for each in (visitor, other)] == [401, 401]
    for forged in (other.token.replace(other.id, visitor.id), visitor.id, "+15125550101"):
        other.headers["Authorization"] = f"Bearer {forged}"
        assert other.call("/chat/state")[0] == 401


def test_only_listed_origins_may_embed_the_chat_and_none_the_desk(deployment):
    policies = [DIRECT.open(deployment.url + path).headers["Content-Security-Policy"] for path in ("/", "/staff")]
    assert [policy.split("frame-ancestors ")[1] for policy in policies] == ["'self' https://www.example.com", "'none'"]


def test_an_old_link_has_expired(deployment, visitor, monkeypatch):
    visitor.say("hi")
    monkeypatch.setenv("FIRSTTRIP_HOME", str(deployment.home))
    statuses, real = [], time.time()
    for minutes in (59, 61):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda minutes=minutes: real - 60 * minutes)
            link = Tokens().sign("link", visitor.id)
        statuses.append(visitor.call("/chat/session", {"link": link})[0])
    assert statuses == [201, 401]


def test_a_message_sent_before_the_question_showed_does_not_answer_it(deployment, visitor):
    for text in ("hi", "austin"):
        visitor.say(text)
    seen = visitor.state()["messages"][-1]["id"]
    for _ in range(2):
        visitor.say("yes", seen=seen)
    assert [answer.step for answer in deployment.store.driver(visitor.id).answers] == ["age"]


def test_uploads_are_limited_by_size_and_real_type(visitor):
    assert visitor.call("/chat/photos?id=1", b"<svg onload=alert(1)>")[0] == 400
    assert visitor.call("/chat/photos?id=2", png() + bytes(20_000_000))[0] in (413, 0)
    assert visitor.state()["messages"] == []


def test_a_flood_is_refused_and_leaves_little_work_ahead_of_others(deployment, visitor):
    with ThreadPoolExecutor(8) as pool:
        flood = pool.map(lambda n: visitor.call("/chat/messages", {"id": str(n), "text": f"hi {n}"})[0], range(400))
        assert "Which city" in Visitor(deployment).say("hello").replace("which", "Which")
        statuses = list(flood)
    assert set(statuses) == {202, 429}
    assert statuses.count(202) < 50


def test_what_comes_while_staff_have_the_conversation_is_kept_and_told_afterwards(deployment, phone, staff):
    phone.reach("license")
    path = f"/drivers/{phone.id}"
    staff(f"{path}/take-over", {})
    phone.send("here", "image/png")
    assert phone.gets_nothing_more()
    assert staff(f"/photos/{phone.id}/0")[1].startswith(b"\xff\xd8")
    approval = {"id": "1", "type": "document_approved", "step": "license", "photo": 0}
    assert [staff(f"{path}/decisions", approval | {"photos": seen})[0] for seen in (0, 1)] == [409, 200]
    for _ in range(2):
        staff(f"{path}/messages", {"id": "1", "text": "That looks fine."})
    assert phone.read() == "that looks fine."
    staff(f"{path}/hand-back", {})
    assert "has verified your driver's license" in (told := phone.read()) and told.endswith("vehicle registration?")
    phone.send("STOP")
    assert phone.gets_nothing_more()
    assert staff(f"{path}/messages", {"id": "2", "text": "Come back."})[0] == 400


def test_each_message_records_its_arm_its_scores_and_its_source(deployment, visitor):
    visitor.say("hi")
    columns = "arm, target, politeness, positivity, wording"
    ((arm, target, *scores, wording),) = deployment.sql(
        f"SELECT {columns} FROM outbox WHERE driver_id = :id", id=visitor.id
    )
    assert (arm, json.loads(target)) == ("warm", {"politeness": 0.8, "positivity": 0.25})
    assert all(0 <= score <= 1 for score in scores)
    assert [part["source"] for part in json.loads(wording)] == ["model", "model"]


def test_the_approved_arm_gets_the_text_unchanged_on_both_channels(deployment, phone):
    phone.say("hi")
    deployment.sql("UPDATE exposures SET arm = 'plain' WHERE driver_id = :id", id=phone.id)
    phone.say("austin")
    phone.say("can i do this on the web")
    link = phone.last["body"].split("#link=")[1].split()[0]
    assert Visitor(deployment, link=link).say("yes").endswith(Project.load().wording("ask_experience", "austin"))
    rows = deployment.sql("SELECT arm, channel, wording FROM outbox WHERE driver_id = :id ORDER BY id", id=phone.id)[1:]
    assert [row[:2] for row in rows] == [("plain", "sms"), ("plain", "sms"), ("plain", "web")]
    assert {part["source"] for row in rows for part in json.loads(row.wording)} == {"approved"}


def test_a_yes_from_before_a_rejection_was_shown_does_not_cancel_it(deployment, visitor, staff):
    for text in ("hi", "austin", "yes", "yes", "i agree"):
        visitor.say(text)
    seen = visitor.state()["messages"][-1]["id"]
    rejection = {"id": "1", "type": "document_rejected", "step": "license", "reason": "Blurred", "photos": 0}
    staff(f"/drivers/{visitor.id}/decisions", rejection)
    assert "new photo" in visitor.say("yes", seen=seen)
    assert deployment.store.driver(visitor.id).answer("license") is None
    assert "license done" in visitor.say("yes")


def test_a_photo_that_staff_asked_for_or_refiled_counts_for_no_other_step(deployment, visitor, staff):
    for text in ("hi", "austin", "yes", "yes", "i agree"):
        visitor.say(text)
    visitor.call("/chat/photos?id=1", png())
    wait_for(lambda: deployment.store.driver(visitor.id).photos)
    refiling = {"id": "1", "type": "document_approved", "step": "insurance", "photo": 0, "photos": 1}
    staff(f"/drivers/{visitor.id}/decisions", refiling)
    assert deployment.store.driver(visitor.id).answer("license").value is None
    wait_for(lambda: "has verified" in visitor.state()["messages"][-1]["text"])
    staff(f"/drivers/{visitor.id}/messages", {"id": "1", "text": "Send a selfie."})
    visitor.call("/chat/photos?id=2", png())
    assert wait_for(lambda: deployment.store.driver(visitor.id).photos[1:])[0].step is None


@pytest.mark.parametrize(("text", "leaves"), [("STOP", True), ("help", False), ("please stop messaging me", True)])
def test_on_the_web_too_a_keyword_or_an_opt_out_is_no_reply_to_an_experiment(deployment, visitor, text, leaves):
    visitor.say("hi")
    visitor.say(text)
    with deployment.store.reading() as connection:
        (row,) = [each for each in experiments.exposed(connection, "warmth") if each.driver_id == visitor.id]
    assert (row.replied_at, row.opted_out_at is not None) == (None, leaves)


def test_a_text_that_twilio_refused_is_no_exposure(deployment, phone):
    phone.fail_with(21211)
    phone.send("hi")
    phone.gets_nothing_more()
    with deployment.store.reading() as connection:
        assert phone.id not in [each.driver_id for each in experiments.exposed(connection, "warmth")]
        assert experiments.texts(connection, "warmth")["warm"].unreached > 0
