import shutil
from dataclasses import replace

import pytest

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.project.project import Project


@pytest.fixture
def edited(tmp_path):
    def edit(name, old, new):
        for file in paths.PROJECT.glob("*.yml"):
            shutil.copy(file, tmp_path)
        (tmp_path / "data").mkdir()
        shutil.copy(paths.DATA / "faq.csv", tmp_path / "data")
        text = (tmp_path / name).read_text()
        assert old in text
        (tmp_path / name).write_text(text.replace(old, new, 1))
        return tmp_path

    return edit


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("settings.yml", "politeness: 0.75", "politeness: 8", "settings.yml: social.politeness"),
        ("settings.yml", "kind: document", "kind: paper", "settings.yml: steps.3.kind"),
        ("settings.yml", "needs: [age]", "need: [age]", "settings.yml: steps.1.need: extra"),
        ("settings.yml", "needs: [age]", "needs: [license]", "steps.1.needs: license is not an earlier step"),
        ("settings.yml", "id: insurance", "id: license", "steps.5.id: license is already in use"),
        ("settings.yml", "name: Denver", "name: Denver\n    skip: [quiz]", "cities.denver.skip: quiz is not a step"),
        ("settings.yml", "      min_age: 23\n", "", "utter_ask_age uses {min_age}, which cities.chicago.facts"),
        ("settings.yml", "min_age: 23", "min_age: 23\n      min_age: 24", 'duplicate key "min_age"'),
        ("settings.yml", "social:", "social: [", "settings.yml is not valid YAML"),
        ("settings.yml", "id: insurance", "id: cover", "domain.yml: responses.utter_ask_cover is missing"),
        ("settings.yml", "faq: data/faq.csv", "", "responses.utter_faq_tips is missing"),
        ("domain.yml", "new {company} drivers", "new {city} drivers", "utter_welcome uses {city}, which facts"),
        (
            "domain.yml",
            'history."\n      metadata: {reword: false}',
            'history."',
            "utter_disclosure must have one variation, with",
        ),
        ("domain.yml", "may obtain", "may " * 400, "characters, and one text holds 1,600"),
        ("settings.yml", "[US, CA, PR]", "[USA]", "sms.countries: USA is not a country code"),
        ("domain.yml", "{news: bad}", "{news: awful}", "metadata.news must be good, neutral or bad"),
    ],
)
def test_a_mistake_is_refused_with_its_file_and_key(edited, name, old, new, message):
    with pytest.raises(InputError) as refusal:
        Project.load(edited(name, old, new))
    assert message in str(refusal.value)


def test_the_shell_refuses_a_mistake_before_it_starts_anything(firsttrip, edited):
    process = firsttrip("shell", cwd=edited("settings.yml", "kind: document", "kind: paper"))
    assert (process.returncode, "steps.3.kind" in process.stderr) == (2, True)


def test_a_city_can_skip_a_step(edited):
    settings = Project.load(edited("settings.yml", "name: Denver", "name: Denver\n    skip: [city_test]")).settings
    assert {step.id for step in set(settings.steps_in("austin")) - set(settings.steps_in("denver"))} == {"city_test"}


@pytest.mark.parametrize(("option", "key"), [("threshold: 95", "threshold must be"), ("model: nowhere", "model: ")])
def test_a_mistake_in_the_interpreters_options_is_refused(tmp_path, option, key):
    (tmp_path / "config.yml").write_text(f"pipeline: [{{name: firsttrip.components.AnswerInterpreter, {option}}}]")
    with pytest.raises(InputError, match=f"config.yml: AnswerInterpreter.{key}"):
        replace(Project.load(), folder=tmp_path).interpreter_settings()
