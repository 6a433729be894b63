"""A project from `init` with the manual's example, a story, a form and actions that fail, under `serve`."""

import subprocess
import sys

import pytest

from benchmarks.sms.deployment import Deployment
from benchmarks.sms.servers import wait_for
from firsttrip.desk import actions
from firsttrip.project.project import Project
from tests import manual
from tests.components.test_shell import chat
from tests.gateway.conftest import Phone, Visitor

DOMAIN = """
intents: [order_vest, book_tour, break_action, hang_action]
actions: [action_raise, action_hang]
slots:
  size: {type: any, mappings: [{type: from_text, conditions: [{active_loop: vest_form, requested_slot: size}]}]}
forms: {vest_form: {required_slots: [size]}}
responses:
  utter_ask_size: [{text: "Which size?", buttons: [{title: Small, payload: s}, {title: Large, payload: l}]}]
  utter_vest: [{text: "Your vest will be {size}."}]
  utter_offer_tour: [{text: "Shall I book the Monday tour?"}]
  utter_tour: [{text: "The tour is booked."}]
"""
DATA = """
nlu:
  - {intent: order_vest, examples: "- i need a safety vest\\n- order me a reflective vest\\n- send a vest please"}
  - {intent: book_tour, examples: "- i want a tour of the depot\\n- depot tour please\\n- show me around the depot"}
  - {intent: break_action, examples: "- launch the zeppelin\\n- zeppelin launch please\\n- fly the zeppelin"}
  - {intent: hang_action, examples: "- summon the tortoise\\n- tortoise please\\n- call the tortoise"}
rules:
  - {rule: start, steps: [{intent: order_vest}, {action: vest_form}, {active_loop: vest_form}]}
  - rule: submit
    condition: [{active_loop: vest_form}]
    steps: [{action: vest_form}, {active_loop: null}, {action: utter_vest}, {action: action_onboard}]
  - {rule: raise, steps: [{intent: break_action}, {action: action_raise}, {action: utter_tour}]}
  - {rule: hang, steps: [{intent: hang_action}, {action: action_hang}]}
stories:
  - story: tour
    steps: [{intent: book_tour}, {action: utter_offer_tour}, {intent: affirm}, {action: utter_tour}]
"""
FAILING = """
import time
from rasa_sdk import Action

class Raise(Action):
    def name(self): return "action_raise"
    def run(self, dispatcher, tracker, domain): raise ValueError(tracker.latest_message["text"])

class Hang(Action):
    def name(self): return "action_hang"
    async def run(self, dispatcher, tracker, domain): time.sleep(1000)
"""
STICKER = "could you mail me a window sticker"


def manuals_files():
    return manual.files_in("".join(block for language, block in manual.blocks("docs/extending.md") if language != "sh"))


@pytest.fixture(scope="module")
def served(tmp_path_factory, home):
    folder = tmp_path_factory.mktemp("extended")
    subprocess.run([sys.executable, "-m", "firsttrip", "init", project := folder / "own"], check=True)
    for name, text in [*manuals_files().items(), ("domain.yml", DOMAIN), ("data/more.yml", DATA)]:
        manual.add_to(project / name, text)
    (project / "actions.py").write_text((project / "actions.py").read_text() + FAILING)
    with Deployment(folder, home, postgres=False) as deployment:
        (deployment.project / "settings.yml").replace(project / "settings.yml")
        deployment.environment["FIRSTTRIP_PROJECT"] = str(project)
        deployment.start()
        yield deployment


@pytest.fixture
def phone(served):
    (phone := Phone(served)).reach("license")
    return phone


def test_the_manuals_example_is_short():
    assert sum(bool(line) for text in manuals_files().values() for line in text.splitlines()) < 30


def test_the_open_question_survives_a_detour(phone):
    assert phone.say(STICKER) == "sticker number 1 is on its way."
    assert phone.say("yes").endswith("vehicle registration?")
    assert phone.answers[3:] == [("license", "yes")]


def test_it_works_on_the_web(served):
    visitor = Visitor(served)
    visitor.say("hi")
    assert "number 1" in visitor.say(STICKER)
    assert "years old" in visitor.say("austin")


def test_a_replayed_turn_runs_no_action_twice(phone, served):
    phone.say(STICKER)
    last = "(SELECT max(id) FROM inbox WHERE driver_id = :id)"
    served.sql(f"DELETE FROM outbox WHERE inbox_id = {last}", id=phone.id)
    served.sql(f"UPDATE inbox SET status = 'pending' WHERE id = {last}", id=phone.id)
    assert "number 1" in phone.read()
    assert "number 2" in phone.say(STICKER)


def test_a_form_takes_its_answer_and_hands_back(phone):
    assert phone.say("i need a safety vest").endswith("size? (small / large)")
    reply = phone.say("yes large")
    assert "will be yes large" in reply and reply.endswith("your driver's license?")
    assert phone.answers[3:] == []
    phone.say("yes")
    assert phone.answers[3:] == [("license", "yes")]


def test_a_form_does_not_take_an_opt_out_for_its_answer(phone):
    phone.say("i need a safety vest")
    assert "no more texts" in phone.say("please stop texting me")


def test_a_notice_closes_a_form(phone, served):
    phone.say("i need a safety vest")
    served.api(f"/drivers/{phone.id}/events", {"id": "1", "type": "background_check_cleared"})
    assert phone.read().endswith("your driver's license?")
    phone.say("yes")
    assert phone.answers[3:] == [("license", "yes")]


@pytest.mark.parametrize(("answer", "ending"), [("yes", "booked."), ("no", "your driver's license?")])
def test_an_answer_to_a_storys_question_is_not_recorded(phone, answer, ending):
    assert "monday tour" in phone.say("i want a tour of the depot")
    assert ending.rstrip(".") in phone.say(answer)
    assert phone.answers[3:] == []


@pytest.mark.parametrize(("text", "action"), [("launch the zeppelin", "raise"), ("summon the tortoise", "hang")])
def test_an_action_that_fails_brings_an_apology_and_a_line_in_the_log(phone, served, text, action):
    reply = phone.say(text)
    assert "went wrong" in reply and "booked" not in reply
    log = (served.home / "logs" / "actions.log").read_text()
    assert f"action_{action} failed" in log and text not in log
    assert phone.say("yes").endswith("vehicle registration?")


def test_own_rules_are_silent_during_a_take_over(phone, served):
    driver_id = phone.id
    with served.store.transaction() as connection:
        actions.take_over(connection, Project.load(), driver_id)
    phone.send(STICKER)
    assert phone.gets_nothing_more()


def test_a_detours_reply_is_cancelled_by_an_opt_out(phone):
    phone.send("summon the tortoise")
    phone.send("STOP")
    assert phone.gets_nothing_more()


def test_slots_outlast_many_turns_and_a_restart(phone, served, monkeypatch):
    for text in (STICKER, "yes", "yes", "yes"):
        phone.say(text)
    served.process.terminate()
    wait_for(lambda: served.process.poll() is not None)
    for name in ("FIRSTTRIP_HOME", "FIRSTTRIP_PROJECT"):
        monkeypatch.setenv(name, served.environment[name])
    assert "Sticker number 2" in chat([STICKER], "--driver", phone.id)
