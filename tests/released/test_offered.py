"""A program written against an earlier release's manual: its imports, commands and flags.

`shell`, `serve` and `nlg` run in tests/components and beside this file, and `study engagement --dask` in tests/studies.
"""

import csv
import json
import shlex
from dataclasses import asdict
from functools import cache

import pytest
import typer.main
from typer.testing import CliRunner

from firsttrip import paths
from firsttrip.cli.main import app
from firsttrip.training.corpora.source import Source
from tests.released.conftest import EXPECTED, RELEASE
from tests.shallow import first_layers

CORPUS_FILES = cache(Source.texts)
FILES = {
    "rows.csv": "text,question,answer,content,politeness,positivity,message,label\n"
    "can i drive,Sent it?,not yet,Send your license.,0.9,0.3,whats next,no\n",
    "drivers.csv": "phone,name,city\n(512) 555-0199,Sam,Austin\n",
    "agents.csv": "driver_id,sender,time,text\n"
    + "".join(
        f"{n},agent,2026-01-01 09:00,Did you send form {n}?\n{n},driver,2026-01-01 09:05,{answer}\n"
        f"{n},agent,2026-01-01 09:06,Thank you. Send your form.\n"
        for n, answer in enumerate(["yes", "no"] * 10)
    ),
    "vectors.txt": "2 2\nyou 1 0\nyour 0 1\n",
}


def run(command):
    result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(autouse=True)
def files(released):
    for name, text in FILES.items():
        (released / name).write_text(text)


def test_every_command_keeps_its_flags():
    for name, flags in json.loads((RELEASE / "flags.json").read_text()).items():
        command = typer.main.get_command(app)
        for word in name.split():
            command = command.commands[word]
        assert set(flags) <= {flag for option in command.params for flag in option.opts + option.secondary_opts}, name


def test_the_library(released):
    from firsttrip.errors import InputError
    from firsttrip.social import ReplyGenerator, SocialScorer, find_strategies
    from firsttrip.yesno import AnswerInterpreter, QuestionDetector

    assert asdict(QuestionDetector().detect("can i use my wifes car")).keys() >= {"yes_no_question", "probability"}
    reading = AnswerInterpreter().interpret("Had your car inspected?", "going tomorrow")
    assert (reading.label, reading.confident, [*reading.probabilities]) == ("no", True, ["yes", "no", "middle"])
    assert asdict(SocialScorer().score("Could you please send it?")).keys() >= {"politeness", "positivity"}
    reply = ReplyGenerator().reply("Send your license.", 0.9, 0.3, "whats next", seed=0)
    assert asdict(reply).keys() >= {"text", "politeness", "positivity", "source"}
    assert find_strategies("Could you please send it?")
    with pytest.raises(InputError):
        AnswerInterpreter(released / "project")


@pytest.mark.slow
def test_the_components_keep_their_options():
    from firsttrip.actions.onboard import ActionOnboard

    from firsttrip import components

    options = {
        "QuestionDetector": {"model", "threshold"},
        "AnswerInterpreter": {"model", "threshold", "yes_intent", "no_intent", "keep_intents"},
        "ClauseClassifier": {"threshold", "likeness"},
    }
    assert all(names <= getattr(components, name).get_default_config().keys() for name, names in options.items())
    assert {"SocialNlg", "RecentTrackers", "RecentSqlTrackers", "GatewayChannel"} <= vars(components).keys()
    assert ActionOnboard().name() == "action_onboard"


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        (f"detect rows.csv --model {paths.MODELS / 'detector'}", '"yes_no_question": true'),
        ("interpret rows.csv --model adapted --threshold 0.9", '"probabilities"'),
        ("score rows.csv", '"positivity"'),
        (f"reply rows.csv --model {paths.MODELS / 'generator'} --seed 1", '"source"'),
        ("init new", "settings.yml"),
        ("drivers import drivers.csv", '"result": "enrolled"'),
        ("drivers export", "driver_id,sender,time,text"),
        ("drivers problems", "asked for a person"),
        (f"drivers forget {EXPECTED['drivers']['midway']['phone']}", "Erased"),
        ("experiment report warmth-1 -o report", "warm"),
        ("experiment power --baseline 3 --lift 0.5 --outcome steps --spread 3 --arms 3 --power 0.9", "3 arms"),
    ],
)
def test_a_command(command, printed):
    assert printed in run(command)


@pytest.fixture
def toy_size(monkeypatch, corpora, pretrained, tmp_path_factory):
    """Little of each corpus and of the written data, one step to an epoch, and an encoder of one narrow layer."""
    from firsttrip.files import tables
    from firsttrip.nlg import preview
    from firsttrip.studies import answer_runs, intent_figures
    from firsttrip.training import augmenting, interpreter, loop, reader, wordings

    def shorten(owner, name, cut):
        whole = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments, **options: cut(whole(*arguments, **options)))

    def few_rows(columns):
        step = len(columns.lines) // 20 if columns.path.is_relative_to(paths.DATA) else 0
        if step and columns.path.name != "relabelled.tsv" and columns.path.parent.name != "flows":
            for cells in (columns.lines, *(column.codes for column in columns.by_name.values())):
                cells[:] = cells[::step]
        return columns

    shorten(loop, "_batches", lambda batches: batches[:1])
    shorten(tables, "read_columns", few_rows)
    shorten(wordings, "written", lambda items: items[::30])
    shorten(preview, "_moments", lambda moments: list(moments)[-1:])
    shorten(augmenting, "swap_questions", lambda pairs: pairs[:20])
    shorten(intent_figures, "read_examples", lambda columns: [column[::10] for column in columns])
    shorten(reader.TokenLabeller, "restore", lambda model: first_layers(model, 2))
    monkeypatch.setattr(reader, "_FROZEN_LAYERS", 1)
    first_run, predict = [], answer_runs.predict

    def predict_once(*arguments):
        first_run[:] = first_run or [predict(*arguments)]
        return first_run[0]

    monkeypatch.setattr(answer_runs, "predict", predict_once)
    monkeypatch.setattr(Source, "texts", lambda *arguments: CORPUS_FILES(*arguments)[:2])
    monkeypatch.setattr(interpreter, "TEACHER", encoder := tiny_encoder(tmp_path_factory.getbasetemp()))
    return encoder


@cache
def tiny_encoder(folder):
    from transformers import AutoTokenizer, BertConfig, TFAutoModel

    AutoTokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2").save_pretrained(folder / "tiny")
    model = TFAutoModel.from_config(BertConfig(30522, 16, 1, 2, 16))
    model.build_in_name_scope()
    model.save_pretrained(folder / "tiny", safe_serialization=True)
    return str(folder / "tiny")


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        ("preview -o page.html --seed 1", "page.html"),
        ("experiment simulate --drivers 200 --days 20 --lift 0.1 --seed 1 -o report", "polite"),
        ("adapt agents.csv -o new --model adapted --labelled rows.csv --alpha 0.5 --m 1 --n 1 --limit 40", "before"),
        ("train interpreter --encoder {tiny} --teacher -o new", "new"),
        ("train detector --encoder {tiny} -o new", "new"),
        ("train generator --add labels_news.jsonl -o new", "new"),
        ("train scorer --encoder {tiny} --epochs 1 -o new", "new"),
        ("train politeness -o new", "new"),
        ("train judge --encoder {tiny} --epochs 1 -o new", "new"),
        ("train sentences -o new", "new"),
        ("train opt-outs -o new", "new"),
        ("evaluate interpreter --model adapted --split dev", "Onboarding"),
        ("evaluate intents --split dev", "Common questions"),
        ("evaluate generator --split dev --replies replies.jsonl", "Replies from the model"),
        ("evaluate politeness --no-transformer", "SVM"),
        ("evaluate detector --split dev", "SMS-style"),
        ("study questions --encoder {tiny} --examples 20 --epochs 1 -o out", "Table 2"),
        ("study answers --encoder {tiny} --circa-pairs 20 --epochs 1 --alpha 0.5 --m 1 --n 0 -o out", "Table 4"),
        ("study engagement --json --workers 1 -o out", "politeness"),
    ],
    ids=lambda value: "-".join(value.split()[:2]),
)
def test_a_long_command_at_toy_size(toy_size, command, printed):
    assert printed in run(command.format(tiny=toy_size))


def test_the_study_of_generation_and_its_ratings(toy_size, released):
    assert "Table 2" in run("study generation agents.csv --pairs 100 --epochs 1 --vectors vectors.txt -o out")
    with (released / "out/politeness-sheet.csv").open(encoding="utf-8-sig") as sheet:
        title, header, *rows = csv.reader(sheet)
    for rater in "ab":
        with (released / f"{rater}.csv").open("w") as filled:
            csv.writer(filled).writerows([title, header, *(row[:4] + ["yes", "no", "1"] for row in rows)])
    assert "Table 5" in run("study ratings out/politeness-key.csv a.csv b.csv")
