import json
from datetime import timedelta

import pytest

from firsttrip.clock import now
from firsttrip.experiments import analysis, subjects
from firsttrip.experiments.assignment import register
from firsttrip.experiments.simulation import EXPERIMENT
from firsttrip.project.project import Project
from firsttrip.sms import outgoing
from firsttrip.store import contacts, inbox, schema
from firsttrip.store.database import Store
from firsttrip.store.drivers import changing
from firsttrip.store.record import Answer, Exposure

HOUR, SECOND = timedelta(hours=1), timedelta(seconds=1)


def test_windows_start_when_the_first_text_went_out_and_count_once_closed(tmp_path):
    store, project = Store(f"sqlite:///{tmp_path / 'db'}"), Project.load()
    register(store, EXPERIMENT)
    cases = [  # hours since the text went out, and how long after it the driver wrote and drove
        (200, 24 * HOUR, 168 * HOUR, "done"),
        (200, 24 * HOUR + SECOND, 168 * HOUR + SECOND, "done"),
        (200, HOUR, 300 * HOUR, "ignored"),
        (23, HOUR, 2 * HOUR, "done"),
    ]
    with store.transaction() as connection:
        for number, (hours, wrote, drove, status) in enumerate(cases):
            sent, who = now() - hours * HOUR, contacts.create(connection, f"+1512555000{number}")
            with changing(connection, who) as driver:
                driver.exposures.append(Exposure("simulated", "polite", {"polite": 1}, sent - 10 * HOUR))
                driver.answers += [Answer("age", "yes", sent - HOUR), Answer("license", "yes", sent + HOUR)]
                driver.verify("first_trip", True, sent + drove)
            event = inbox.announce(connection, who, who, {"type": "enrolled"})
            outgoing.add(connection, project, who, event, "notice", "Hi", status="sent", sent_at=sent, arm="polite")
            text = {"driver_id": who, "key": str(number), "time": sent + wrote, "text": "x", "status": status}
            connection.execute(schema.inbox.insert(), text)
        contacts.opt_out(connection, contacts.find(connection, driver_id=who), now())
    loaded = subjects.load(store, project.settings)
    assert {key: loaded.values[key].tolist() for key in ("reply", "first_trip", "steps", "opt_out")} == {
        "reply": [1, 0, 0, 1],
        "first_trip": [1, 0, 0, 1],
        "steps": [2, 1, 1, 2],
        "opt_out": [0, 0, 0, 1],
    }
    polite = analysis.compare(loaded, "reply", loaded.as_of)[1]
    assert (polite.drivers, polite.mean) == (3, pytest.approx(1 / 3))


def test_a_newcomer_gets_a_report_that_finds_the_planted_lift(firsttrip, tmp_path, monkeypatch):
    monkeypatch.setenv("FIRSTTRIP_HOME", str(tmp_path))
    assert "experiment simulate" in firsttrip("experiment", "report").stderr
    printed, own = firsttrip("experiment", "simulate", cwd=tmp_path).stdout, tmp_path / "results/experiment-simulated"
    assert not (tmp_path / "results/experiment").exists()
    report = json.loads((own / "report.json").read_text())
    lift = report["results"][1]["lift"]
    assert (report["winner"], lift["low"] < 0.08 < lift["high"]) == ("polite", True)
    assert [arm["tone_differs"] for arm in report["arms"]] == [None, True, True]
    page = (own / "report.html").read_text()
    assert report["verdict"] in printed and report["verdict"] in page
    assert all(arm["sample"] and arm["segments"] >= arm["exposed"] for arm in report["arms"])
    assert "the approved text" in page and "politeness 0.9" in page and "It began on" in page
    assert "data:image/svg" in page and 'src="http' not in page
    assert "Arm polite beats" in firsttrip("experiment", "report", "-o", tmp_path).stdout


def test_power_names_a_percentage_given_for_a_share(firsttrip):
    assert "Write 5% as 0.05" in firsttrip("experiment", "power", "--lift", 5).stderr
