import asyncio
import json
import re
import shutil
from dataclasses import replace

import pytest

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.nlg import preview_page, previewed
from firsttrip.nlg.client import may_be_sent
from firsttrip.nlg.preview import list_wordings
from firsttrip.nlg.request import WordingRequest
from firsttrip.nlg.worder import Worder
from firsttrip.project.check import check
from firsttrip.project.levels import Levels
from firsttrip.project.project import Project
from firsttrip.project.responses import placeholders_in
from firsttrip.project.settings import Experiment
from firsttrip.project.sign_off import SignOff
from firsttrip.social.generator import Limits
from firsttrip.social.situation import Placement

NOTED = "Got it, I marked your {step} done."
REWORDED = re.compile(r"utter_(noted_done|noted_yes|ask_insurance|faq_min_age|a)$")


@pytest.fixture(scope="module")
def project():
    """Most of its responses are never reworded, which keeps the preview quick."""
    project = Project.load()
    variations = project.responses.variations | {"utter_a": [{"text": "Send <b>it</b> to {company}."}]}
    for name in (name for name in variations if not REWORDED.match(name)):
        variations[name] = [each | {"metadata": {"reword": False}} for each in variations[name]]
    arms = {"plain": {"approved": True}, "warm": {"politeness": 0.9, "positivity": 0.4}}
    settings = project.settings.copy(update={"experiment": Experiment(name="x", outcome="reply", arms=arms)})
    return replace(project, settings=settings, responses=replace(project.responses, variations=variations))


@pytest.fixture(scope="module")
def preview(project, generator):
    return list_wordings(project, generator, SignOff())


def word(worder, content=None, level=0.9, **options):
    turn = Placement(mood="answered", news="good", template=NOTED)
    approved = {"text": content or NOTED.format(step="badge")}
    request = WordingRequest(approved, Levels(politeness=level, positivity=0.4), turn, "utter_noted_done", **options)
    return asyncio.run(worder.word(request))


def test_every_text_of_each_levels_conversation_is_made_of_listed_wordings(preview):
    listed = {text for each in preview.sections for text in (each.approved, *(row.text for row in each.rows))}
    patterns = [re.sub(r"\\\{\w+\\\}", ".+?", re.escape(text)) for text in listed if not text.startswith("{")]
    whole = re.compile(f"(?:(?:{'|'.join(patterns)})(?: |$))+")
    assert [label.split(":")[0] for label in preview.samples] == ["settings", "arm plain", "arm warm"]
    conversations = [[line.text for line in lines if not line.by_driver] for lines in preview.samples.values()]
    assert len(conversations[0]) > 10
    assert conversations[1] != conversations[2]
    assert [text for text in conversations[0] if text.startswith("Background check disclosure") and "?" not in text]
    assert all(whole.fullmatch(text) for texts in conversations for text in texts)


def test_the_page_keeps_placeholders_and_shows_markup_as_text(preview):
    noted = next(section for section in preview.sections if section.title == "utter_noted_done")
    assert len({row.text for row in noted.rows}) > 8
    assert all(placeholders_in(row.text) == ["step"] for row in noted.rows)
    page = preview_page.render(preview)
    assert "&lt;b&gt;it&lt;/b&gt; to {company}" in page
    assert "<b>" not in page


def test_a_struck_wording_is_marked_and_not_sent(project, generator, tmp_path):
    usual = word(Worder(generator))["text"]
    sign_off = SignOff(struck=[usual.replace("badge", "{step}")])
    assert word(Worder(generator, limits=previewed.limits(tmp_path, sign_off)))["text"] != usual
    rows = [row for section in list_wordings(project, generator, sign_off).sections for row in section.rows]
    assert {row.status for row in rows if row.text == sign_off.struck[0]} == {"struck"}


def test_a_pinned_wording_is_sent_and_the_client_accepts_no_other(generator):
    sign_off, content = SignOff(pinned={"utter_noted_done": "Boom, {step} sorted."}), NOTED.format(step="{badge}")
    text = word(Worder(generator, sign_off=sign_off), content)["text"]
    assert text == "Boom, {badge} sorted."
    assert may_be_sent({"approved": {"text": content}}, text, sign_off.pins("utter_noted_done", content, NOTED))
    assert not may_be_sent({"approved": {"text": content}}, "Boom, you are hired.", [text])


def test_with_only_previewed_nothing_else_is_sent(preview, generator, tmp_path):
    def source(**options):
        worder = Worder(generator, limits=previewed.limits(tmp_path, SignOff(only_previewed=True)))
        return word(worder, **options)["wording"]["source"]

    assert source() == "approved"
    previewed.save(tmp_path, preview.by_brief)
    assert (source(), source(level=0.7), source(content="I noted your badge.")) == ("model", "approved", "approved")
    (tmp_path / "previewed.json").write_text("{")
    with pytest.raises(InputError, match="firsttrip preview"):
        source()


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ({"pinned": {"utter_noted_done": "Done."}}, "own placeholders: {step}"),
        ({"pinned": {"utter_disclosure": "Fine by {company}?"}}, "no response that may be reworded"),
        ({"strike": ["Awesome"]}, "strike"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, content, named):
    (tmp_path / "data").mkdir()
    for name in ("settings.yml", "domain.yml", "config.yml", "data/faq.csv"):
        shutil.copy(paths.PROJECT / name, tmp_path / name)
    (tmp_path / "wordings.yml").write_text(json.dumps(content))
    (mistake,) = check(tmp_path).mistakes
    assert "wordings.yml" in mistake
    assert named in mistake


@pytest.mark.parametrize(
    ("struck", "text", "is_struck"),
    [
        ("I marked your {step} done.", "I marked your ID done.", True),
        ("I marked your {step} done.", "Thanks, I marked your ID done.", False),
        ("THANKS", "Thanks, I marked your ID done.", True),
    ],
)
def test_a_strike_is_of_a_whole_wording_or_of_an_added_phrase(struck, text, is_struck):
    assert Limits([struck]).strikes(NOTED.format(step="ID"), text, NOTED) == is_struck


def test_a_file_of_comments_alone_decides_nothing(tmp_path):
    (tmp_path / "wordings.yml").write_text("# struck: [Awesome]\n")
    assert SignOff.load(tmp_path) == SignOff()
