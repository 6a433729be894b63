"""The courier example's choices, values and FAQ table, on which no model was trained."""

import shutil
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest

from firsttrip import clock, paths
from firsttrip.desk import corrections, learning, upkeep
from firsttrip.dialogue.conversation import Conversation
from firsttrip.errors import InputError
from firsttrip.project.project import Project
from firsttrip.project.settings import Settings
from firsttrip.store import inbox
from firsttrip.store.events import EXPIRY
from firsttrip.store.record import Answer, Driver, Verification
from firsttrip.understanding.facts import Act, Question, StepAnswer, Value
from firsttrip.understanding.understand import Understander
from tests.dialogue.conftest import Chat

VALUES = {"vehicle": "car", "insured_until": "2060-03-30", "hours": "20", "email": "a@example.com", "referrer": "Jo"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    shutil.copy(paths.PROJECT / "config.yml", folder := tmp_path_factory.mktemp("courier"))
    return Project.load(shutil.copytree(paths.PROJECT / "examples" / "courier", folder, dirs_exist_ok=True))


@pytest.fixture(scope="module")
def its_understander(project, classifier):
    return Understander(project, classifier)


class Courier(Chat):
    def reach(self, question, **values):
        self.say("hi")
        while (asked := self.record.open_question) != question:
            value = (VALUES | values).get(asked)
            self.say("", facts=[Value(1, "", asked, value) if value else StepAnswer(1, "", asked, "yes", True)])
            assert self.record.open_question != asked

    def edit_flow(self, edit):
        settings = self.project.settings
        steps = edit({step.id: step for step in settings.steps})
        self.project = replace(self.project, settings=settings.copy(update={"steps": tuple(steps)}))
        self.conversation = Conversation(self.project, self.store)

    @property
    def values(self):
        return {step.id: value for step, value in self.record.values(self.project.settings).items()}


@pytest.fixture
def courier(project, its_understander):
    courier = Courier(its_understander, project)
    courier.project = project
    return courier


@pytest.mark.parametrize(
    ("question", "text", "values"),
    [
        ("vehicle", "gonna take the vespa", {"vehicle": "scooter"}),
        ("vehicle", "sold my car so itll be the bicycle", {"vehicle": "bike"}),
        ("vehicle", "car or bike, havent decided", {}),
        ("vehicle", "can i use a scooter?", {}),
        ("age", "yep and ill be on a bike", {"vehicle": "bike"}),
        ("insured_until", "runs out aug 14 2061", {"insured_until": "2061-08-14"}),
        ("insurance", "just sent it, its good till 6/30/2061", {"insured_until": "2061-06-30"}),
        ("hours", "i have 2 kids so like twenty five hours", {"hours": "25"}),
        ("hours", "my brother does 50", {}),
        ("hours", "30 and my email is Kim.R@example.com", {"hours": "30", "email": "kim.r@example.com"}),
        ("email", "actually make that 35 hours", {"hours": "35"}),
        ("referrer", "it was Dana Okafor", {"referrer": "Dana Okafor"}),
        ("referrer", "hang on let me think", {}),
    ],
)
def test_values_are_read_from_ordinary_words(courier, question, text, values):
    courier.reach(question)
    before = courier.values
    courier.say(text)
    assert courier.values == before | values


@pytest.mark.parametrize(
    ("text", "allowed"),
    [("prob my old moped, the car's in the shop", (None, "scooter")), ("sold the scooter so car", ("car",))],
)
def test_of_two_options_in_one_message_the_wrong_one_is_not_recorded(courier, text, allowed):
    courier.reach("vehicle")
    courier.say(text)
    assert courier.values.get("vehicle") in allowed


def test_a_month_ends_an_expiry(courier):
    courier.reach("insured_until")
    courier.say("good through next march")
    assert courier.values["insured_until"].endswith("-03-31")


@pytest.mark.parametrize(
    ("question", "text", "said"),
    [
        ("insured_until", "3/4/2061", "which_date"),
        ("insured_until", "2020-01-31", "out_of_bounds"),
        ("hours", "90", "out_of_bounds"),
    ],
)
def test_an_ambiguous_or_impossible_value_is_asked_again(courier, question, text, said):
    courier.reach(question)
    assert courier.say(text) == [said, f"ask_{question}"]
    assert question not in courier.values


def test_a_changed_value_drops_and_adds_steps_and_loses_no_answer(courier):
    courier.reach("hours")
    courier.say("", facts=[Value(1, "", "vehicle", "bike")])
    assert (courier.values, "insurance" in [s.id for s in courier.record.steps(courier.project.settings)]) == (
        {"vehicle": "bike"},
        False,
    )
    assert courier.say("20")[-1] == "ask_photo_id"
    assert courier.say("", facts=[Value(1, "", "vehicle", "scooter")])[-1] == "ask_email"
    assert courier.values["insured_until"] == "2060-03-30"


def test_an_optional_step_can_be_left_out(courier):
    courier.reach("referrer")
    assert courier.say("skip") == ["left_out", "ask_safety_course"]
    assert courier.say("yes")[-1] == "waiting_for_approval"


def test_an_expiry_brings_a_reminder_and_then_the_step_again(courier, monkeypatch):
    courier.reach(None, insured_until=(end := date.today() + timedelta(40)).isoformat())
    for days, said in ((-13, ["expiring"]), (2, ["expired", "ask_insured_until"])):

        class Later(datetime):
            @classmethod
            def now(cls, tz=None, days=days):
                return datetime(end.year, end.month, end.day, 18) + timedelta(days)

        monkeypatch.setattr(clock, "datetime", Later)
        with courier.store.transaction() as connection:
            upkeep.queue_expiry_notices(connection)
            assert inbox.mark(connection, inbox.find(connection, driver_id=courier.id, status="pending")[0], "done")
        assert courier.say("", event=EXPIRY) == said
    assert "insured_until" not in courier.values


@pytest.mark.parametrize(
    ("edit", "asked"),
    [
        (lambda steps: [step for step in steps.values() if step.id != "email"], "ask_referrer"),
        (lambda steps: [steps.pop("age"), steps.pop("safety_course"), *steps.values()], "ask_safety_course"),
        (lambda steps: (steps | {"photo_id": steps["photo_id"].copy(update={"when": {}})}).values(), "ask_photo_id"),
    ],
    ids=["removed", "reordered", "added"],
)
def test_the_flow_can_be_edited_midway(courier, edit, asked):
    courier.reach("hours")
    courier.edit_flow(edit)
    assert courier.say("20") == ["noted_value", asked]
    assert courier.values == {key: VALUES[key] for key in ("vehicle", "insured_until", "hours")}


def test_a_renamed_step_keeps_its_answers(courier):
    courier.reach("email")
    courier.edit_flow(lambda s: (s | {"hours": s["hours"].copy(update={"id": "weekly", "was": ("hours",)})}).values())
    assert (courier.values["weekly"], courier.record.open_question) == ("20", "email")


def test_staff_correct_a_value_within_its_bounds(courier):
    courier.reach("email")
    with courier.store.transaction() as connection:
        corrections.mend(connection, courier.project, courier.id, corrections.NewValue(step="hours", value="30"))
        with pytest.raises(InputError, match="at most 60"):
            corrections.mend(connection, courier.project, courier.id, corrections.NewValue(step="hours", value="99"))
    assert courier.values["hours"] == "30"


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("what day does the money come", "faq_when_am_i_paid"),
        ("do i need a helmet", "faq_do_i_have_to_wear_a_helmet"),
        ("can my dog ride along with me?", "faq_can_i_bring_a_friend_a_child_or_a_pet_along"),
        ("do you guys have a 401k?", "cannot_help"),
    ],
)
def test_the_table_answers_without_examples(courier, text, entry):
    courier.reach("hours")
    assert courier.say(text) == [entry, "ask_hours"]


def test_an_answer_waits_for_the_value_that_it_depends_on(courier):
    courier.reach("vehicle")
    assert courier.say("", facts=[Question(1, "", "faq_do_i_need_insurance")]) == ["depends_on_step", "ask_vehicle"]
    courier.say("scooter")
    said = [courier.project.responses.text(reply.response, reply.values) for reply in courier.replies]
    assert "You need liability insurance in your own name for your scooter." in said


@pytest.mark.parametrize("reply", ["2", "the tips one"])
def test_between_two_entries_it_asks_which(courier, reply):
    courier.reach("hours")
    assert courier.say("", facts=[Question(1, "", "faq_when_am_i_paid", other="faq_do_i_keep_my_tips")]) == [
        "which_question"
    ]
    assert courier.say(reply) == ["faq_do_i_keep_my_tips", "ask_hours"]
    assert "hours" not in courier.values


def test_unanswered_questions_are_kept_and_grouped(courier):
    asked = ["is there dental insurance", "do you offer dental insurance?", "wheres the office"]
    courier.reach("hours")
    for text in asked:
        courier.say(text, facts=[Question(1, text, None)])
    with courier.store.reading() as connection:
        kept = [text for text in learning.unanswered_questions(connection) if text in asked]
    assert [(row["asked"], row["answer"]) for row in learning.faq_rows(learning.grouped(kept))] == [
        ("2", ""),
        ("1", ""),
    ]


def test_neither_of_two_entries_is_an_unanswered_question(courier):
    courier.reach("hours")
    courier.say("do i get a pay stub", facts=[Question(1, "", "faq_when_am_i_paid", other="faq_do_i_keep_my_tips")])
    assert courier.say("neither") == ["cannot_help", "ask_hours"]
    with courier.store.reading() as connection:
        assert "do i get a pay stub" in learning.unanswered_questions(connection)


def test_an_approved_cyclist_who_takes_a_car_is_asked_for_its_papers(courier):
    courier.reach(None, vehicle="bike")
    courier.change(verifications=[Verification("approval", True, clock.now())])
    courier.say("", facts=[Value(1, "", "vehicle", "car")])
    assert courier.say("", facts=[Act(1, "", "greet")])[-1] == "ask_license"


def test_thanks_for_an_early_reminder_is_no_unclear_answer(courier):
    courier.reach(None, insured_until=(date.today() + timedelta(6)).isoformat())
    assert courier.record.expiry_notice_at < clock.now() + timedelta(3)
    assert courier.say("", event=EXPIRY) == ["expiring"]
    assert courier.say("ok thanks") == ["anything_else"]


def test_values_out_of_bounds_bring_the_offer_of_a_person(courier):
    courier.reach("hours")
    assert courier.say("2", "2") == ["out_of_bounds", "offer_person"]


def test_a_renamed_option_keeps_its_answers(courier):
    courier.reach("license")
    options = {"auto": ("car",), "bike": ()}
    courier.edit_flow(lambda steps: (steps | {"vehicle": steps["vehicle"].copy(update={"options": options})}).values())
    assert courier.values == {"vehicle": "auto"}


def test_a_no_that_leads_to_other_steps_ends_nothing():
    owns = {"id": "owns", "kind": "requirement", "name": "own car"}
    settings = Settings(steps=[owns, {"id": "rent", "kind": "task", "name": "rental", "when": {"owns": False}}])
    driver = Driver("1", clock.now(), answers=[Answer("owns", "no", clock.now())])
    assert (driver.is_settled(settings.steps[0]), driver.next_step(settings.steps, settings.steps).id) == (True, "rent")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("march", "2061-03-04"),
        ("April", "2061-04-03"),
        ("march 4th", "2061-03-04"),
        ("its in april", "2061-04-03"),
        ("march 2061", "2061-03-04"),
        ("the 3rd", "2061-04-03"),
        ("the first one", "2061-03-04"),
        ("latter", "2061-04-03"),
        ("june 9 2062", "2062-06-09"),
        ("june 9", None),
        ("3/4", None),
    ],
)
def test_the_answer_to_which_date_is_read_against_the_two_dates(courier, text, value):
    courier.reach("insured_until")
    courier.say("3/4/2061", text)
    assert courier.values.get("insured_until") == value
