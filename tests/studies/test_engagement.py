import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster

from benchmarks.simulated_log import PLANTED, agent_texts, simulate
from firsttrip.errors import InputError
from firsttrip.files.log import read_log
from firsttrip.social.bulk import score_texts
from firsttrip.studies import engagement, engagement_public
from firsttrip.studies.engagement_variables import variables
from firsttrip.studies.regression import regress

SMALL = """driver_id,sender,time,text,age,city,signup_time,first_trip_time
a,agent,2026-03-01T12:00:00Z,Hello?,30,Austin,2026-02-27T12:00:00Z,2026-03-08T06:00:00-06:00
a,driver,2026-03-02T07:00:00-05:00,hi,,,,
a,agent,2026-03-02T12:00:00Z,Send it.,,,,
a,driver,2026-03-03T13:00:01+01:00,ok,,,,
a,agent,2026-03-09 00:00,Congrats!,,,,
b,agent,2026-03-01T12:00:00Z,Hello?,,AUSTIN ,2026-03-01T00:00:00Z,2026-03-08T12:00:01Z
"""


@pytest.fixture(scope="module")
def scored():
    texts = sorted(set(agent_texts(3000, np.random.default_rng(0))))
    return dict(zip(texts, score_texts(texts), strict=True))


def simulated(scored, seed, messages=700):
    random = np.random.default_rng(seed)
    texts = random.choice([*scored], messages).tolist()
    return simulate(texts, np.array([scored[text] for text in texts]), messages // 6, random)


def frame_of(path, scored, headings=None):
    return variables(read_log(path, headings), lambda texts: np.array([scored[text] for text in texts]))


def test_the_regression_gives_plms_grunfeld_coefficients(corpora):
    data = pd.read_csv(corpora / "reference" / "grunfeld.csv")
    terms = regress(data["inv"].to_numpy(), data[["value", "capital"]], data["firm"].to_numpy(), clustered=False)
    published = [(-57.834415, 28.898935), (0.109781, 0.010493), (0.308113, 0.017180)]
    assert np.array([(term.coefficient, term.std_error) for term in terms]) == pytest.approx(
        np.array(published), abs=1e-6
    )


def test_the_variables_at_the_edges_of_their_windows_and_across_zones(write):
    frame = variables(read_log(write(SMALL)), score_texts)
    assert frame["response"].tolist() == [True, False, False, False]  # at 24 hours, and a second past them
    assert frame["first_trip"].tolist() == [True, True, False, False]  # at 7 days, within, after, and a second past
    assert frame["driver_messages"].tolist() == [0, 1, 2, 0]
    assert frame["days_since_signup"].tolist() == [2, 3, 9.5, 0.5]
    assert frame["length"].tolist() == [6, 8, 9, 6]
    assert frame["age"].fillna(0).tolist() == [30, 30, 30, 0]
    assert frame["city"].nunique() == 1
    assert frame["positivity"].tolist() == [0, 0, 1, 0]


def test_unseen_differences_in_spaces_and_accents_change_no_variable(write):
    log = SMALL.replace("Send it.", "Hi Sam. Please send it to the café.").replace("Austin", "San José")
    log = log.replace("AUSTIN", "SAN JOSÉ")
    pasted = log.replace("Hi Sam. P", "Hi\xa0Sam.\xa0P").replace("é", "e\u0301")
    clean, other = (variables(read_log(write(each)), score_texts).drop(columns="text") for each in (log, pasted))
    pd.testing.assert_frame_equal(other, clean)


@pytest.mark.parametrize(
    ("changes", "doubt"),
    [
        ({}, None),
        ({"13:00:01": "13:00:00", "03-02T07:00:00-05:00": "03-01T12:00:00Z"}, "1 agent messages share their minute"),
        ({"T06:00:00-06:00": "", "T12:00:01Z": ""}, "first_trip_time has no time of day"),
        ({"2026-02-27": "2026-03-02"}, "1 messages came before the driver's signup_time"),
    ],
)
def test_what_coarse_times_lose_is_named(write, changes, doubt):
    log = SMALL
    for old, new in changes.items():
        log = log.replace(old, new)
    doubts = variables(read_log(write(log)), score_texts).attrs["doubts"]
    assert [doubt in each for each in doubts] == [True] * bool(doubt)


def test_the_intervals_cover_the_planted_values(scored, tmp_path):
    covered = []
    for seed in range(200):
        simulated(scored, seed).drop(columns="first_trip_time").to_csv(tmp_path / "log.csv")
        terms = {
            term.term: term for term in engagement.fit(frame_of(tmp_path / "log.csv", scored), 1, "response").terms
        }
        covered.append(
            [abs(terms[name].coefficient - true) <= 1.96 * terms[name].std_error for name, true in PLANTED.items()]
        )
    print("covered:", np.mean(covered, axis=0))
    assert all(0.92 <= share <= 0.98 for share in np.mean(covered, axis=0))


def test_every_format_and_spelling_gives_the_same_variables(scored, tmp_path):
    log = simulated(scored, 0)
    log.to_csv(tmp_path / "clean.csv", index=False)
    clean = frame_of(tmp_path / "clean.csv", scored)
    saved = log.sample(frac=1, random_state=0).rename(columns={"time": "Sent At"}).rename(columns=str.title)
    saved["Sender"] = saved["Sender"].str.upper()
    saved.to_parquet(tmp_path / "log.parquet")
    saved.to_excel(tmp_path / "log.xlsx", startrow=2)
    saved.to_json(tmp_path / "log.jsonl", orient="records", lines=True)
    saved.to_csv(tmp_path / "log.tsv", sep="\t", date_format="%m/%d/%Y %I:%M:%S %p")
    (tmp_path / "log.csv").write_text("Messages\n\n" + saved.to_csv(sep=";", date_format="%d.%m.%Y %H:%M:%S") + ";;\n")
    for path in tmp_path.glob("log.*"):
        pd.testing.assert_frame_equal(frame_of(path, scored, {"time": "sent at"}), clean, obj=path.name)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("b,agent", "b,bot", "line 7: sender must be one of"),
        ("b,agent", ",agent", "line 7: driver_id is empty"),
        ("b,agent", "1.51255E+10,agent", "lost digits"),
        ("2026-03-09 00:00", "", "line 6: time is empty"),
        ("2026-03-09 00:00", "03/09/2026", "line 6: cannot tell day from month"),
        ("b,agent", "NULL,agent", "line 7: driver_id is empty"),
        ("Send it.", "#NAME?", "line 4: a spreadsheet has turned"),
        (",30,", ",thirty,", "line 2: age must be a number"),
        ("Hello", "Hi", "too few"),
    ],
)
def test_a_bad_log_names_the_cause(write, old, new, cause):
    with pytest.raises(InputError, match=cause):
        engagement.analyse(variables(read_log(write(SMALL.replace(old, new))), score_texts))


def test_the_command_prints_each_model_and_says_what_the_log_lacks(scored, firsttrip, tmp_path):
    simulated(scored, 1, 6000).drop(columns="age").to_csv(tmp_path / "log.csv")
    process = firsttrip("study", "engagement", tmp_path / "log.csv", "--json", "-o", tmp_path)
    found = {(row["model"], row["outcome"]): row for row in json.loads(process.stdout) if row["term"] == "politeness"}
    assert [*found] == [(1, "response"), (1, "first_trip"), (2, "response"), (3, "response")]
    assert found[1, "response"]["coefficient"] == pytest.approx(PLANTED["politeness"], abs=0.02)
    assert found[1, "response"]["std_error"] < found[2, "response"]["std_error"] < found[3, "response"]["std_error"]
    assert "The log lacks age," in process.stderr
    assert (tmp_path / "coefficients.png").read_bytes().startswith(b"\x89PNG")


def test_cores_and_a_cluster_score_alike():
    texts = agent_texts(4500, np.random.default_rng(0))
    alone = score_texts(texts, workers=1)
    assert np.array_equal(score_texts(texts, workers=2), alone)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert np.array_equal(score_texts(texts, scheduler=cluster.scheduler_address), alone)


def test_the_spotify_log_is_the_size_that_its_source_gives(corpora):
    fit = engagement_public.spotify(corpora, lambda texts: np.random.default_rng(0).random((len(texts), 2))).fits[0]
    assert (fit.messages, fit.drivers) == pytest.approx((10_986, 6_873), rel=0.02)


def test_a_question_mark_in_a_link_makes_no_question():
    texts = ["Go to https://x.co/u?id=4", "Seen example.com/faq?", "Go to x.co/u?id=4 now."]
    assert engagement.has(pd.DataFrame({"text": pd.Categorical(texts)}), r"\?").tolist() == [False, True, False]


def test_model_2_drops_the_assistants_own_milestones_and_says_how_many(scored, tmp_path):
    log = simulated(scored, 0)
    agents = log.index[log["sender"] == "agent"]
    log.loc[agents, "text"] = log["text"].str.replace("Congrats! ", "")
    texts = ["You are approved to drive.", "You have completed your first trip.", "You are not approved to drive yet."]
    notes = []
    for told in ([], [*texts, "Have you completed your first trip?"]):
        log.loc[agents[: len(told)], "text"] = told
        log.to_csv(tmp_path / "log.csv", index=False)
        notes.append(
            engagement.analyse(variables(read_log(tmp_path / "log.csv"), partial(score_texts, workers=1))).notes[0]
        )
    assert notes == ["Model 2 drops no message, and so equals Model 1.", "Model 2 drops 2 milestone messages."]


def test_a_log_of_one_day_gets_a_warning_of_its_own_and_the_bias_of_time_is_named(scored, tmp_path):
    simulated(scored, 0).to_csv(tmp_path / "log.csv", index=False)
    frame = frame_of(tmp_path / "log.csv", scored)
    note = engagement.table_1(engagement.analyse(frame.assign(time=frame["time"].max()))).note
    assert note.startswith("**Warning: 100% of the messages are from the log's last day")
    assert "so is that of days since sign-up" in note and not engagement.analyse(frame).warnings


def test_a_log_without_agents_texts_is_refused(write):
    log = read_log(write("driver_id,sender,time,text\n1,agent,2026-01-01 10:00,\n1,driver,2026-01-01 10:05,hi\n"))
    with pytest.raises(InputError, match="every agent message is blank"):
        variables(log, score_texts)
