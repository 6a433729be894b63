import shutil

import pytest

from firsttrip import paths
from firsttrip.project.check import check


@pytest.fixture
def folder(tmp_path):
    shutil.copy(paths.PROJECT / "config.yml", tmp_path)
    return shutil.copytree(paths.PROJECT / "examples" / "courier", tmp_path, dirs_exist_ok=True)


def edit(path, old, new):
    """Gives the line of the edit."""
    before, found, after = path.read_text().partition(old)
    assert found
    path.write_text(before + new + after)
    return before.count("\n") + 1


def test_the_shipped_projects_have_no_mistake(folder):
    assert check(folder).mistakes == check(paths.PROJECT).mistakes == []


def test_every_mistake_is_named_at_once_with_its_line(folder):
    edits = [
        ("settings.yml", "optional: true", "optinal: true", "Did you mean optional?"),
        ("settings.yml", "needs: [age]", "needs: [license]", "cycle: vehicle -> license -> vehicle"),
        ("settings.yml", "{vehicle: [bike]}", "{vehicle: [bikes]}", "bikes is not one of car, scooter, bike"),
        ("settings.yml", "max: 60", "max: 2", "less than min"),
        ("data/faq.csv", "{app_url}", "{ap_url}", "{ap_url}"),
    ]
    lines = [edit(folder / name, old, new) for name, old, new, _ in edits]
    edit(folder / "domain.yml", "utter_ask_email", "utter_ask_mail")
    mistakes = check(folder).mistakes
    for (name, _, _, words), line in zip(edits, lines, strict=True):
        assert any(f"{name}, line {line}:" in mistake and words in mistake for mistake in mistakes), words
    assert any("utter_ask_email is missing" in mistake for mistake in mistakes)


def test_a_step_that_can_never_be_reached(folder):
    edit(folder / "settings.yml", "{vehicle: [bike]}", "{vehicle: [bike], license: yes}")
    assert ["photo_id can never be reached" in mistake for mistake in check(folder).mistakes] == [True]


def test_the_command_names_twin_entries_and_draws_the_flow(folder, firsttrip):
    with (folder / "data/faq.csv").open("a") as table:
        table.write("When do I get paid?,On Mondays.,\n")
    process = firsttrip("check", folder, "--draw")
    assert (process.returncode, "cannot be told from 'When am I paid?'" in " ".join(process.stderr.split())) == (
        2,
        True,
    )
    assert 'step_vehicle -. "bike" .-> step_photo_id' in process.stdout


def test_one_mistake_brings_no_others(folder):
    edit(folder / "settings.yml", "kind: choice", "kind: chioce")
    assert len(check(folder).mistakes) == 1


@pytest.mark.parametrize(
    ("old", "new", "remedy"),
    [
        ("optional: true", "optional: perhaps", "Give true or false"),
        ("needs: [age]", "needs: age", "Give a list"),
        ("needs: [age]", "needs: [aeg]", "Correct the id"),
        ("id: email", "id: E-mail", "use lower-case letters"),
    ],
)
def test_a_mistake_says_what_to_do(folder, old, new, remedy):
    edit(folder / "settings.yml", old, new)
    assert remedy in check(folder).mistakes[0]


def test_a_misspelt_response_or_fact_is_named_beside_the_right_one(folder):
    edit(folder / "domain.yml", "utter_ask_hours:", "utter_ask_huors:")
    edit(folder / "domain.yml", "{company}", "{compny}")
    mistakes = "\n".join(check(folder).mistakes)
    assert "respell utter_ask_huors" in mistakes and "in braces to {company}" in mistakes
