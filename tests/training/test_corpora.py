from collections import Counter

import pytest

from firsttrip.errors import InputError
from firsttrip.training.corpora import circa, friends_qia, log, mrda, politeness, shippable, swda, swda_ia, twitter_yn
from firsttrip.training.corpora.dialogue import agent_replies


def test_a_log_is_ordered_by_time_and_paired_within_an_hour(write):
    rows = [
        "Driver ID,Sender,Time,Text",
        "a,Agent,2026-01-01 10:00,on time",
        "a,driver,2026-01-01 09:00,first",
        "b,driver,2026-01-01 09:00,second",
        "b,agent,2026-01-01 10:01,late",
    ]
    exchanges = agent_replies(log.read(write("\n".join(rows))))
    assert [(exchange.message, exchange.reply) for exchange in exchanges] == [("first", "on time")]


def test_a_log_with_an_unknown_sender_is_refused(write):
    with pytest.raises(InputError, match="line 2: sender must be one of driver, agent"):
        log.read(write("driver_id,sender,time,text\na,bot,2026-01-01,hi"))


def test_a_publishers_download_is_found_under_its_own_name(tmp_path):
    (folder := tmp_path / "twitter-yn-main" / "data").mkdir(parents=True)
    (folder / "TD_a.csv").write_text("Main_tweet,Reply_tweet,gold_adj\nIn?,I guess,py\n")
    assert [pair.label for pair in twitter_yn.read(tmp_path, "dev")] == ["yes"]


def test_circa(corpora):
    splits = circa.read(corpora)
    labels = Counter(pair.label for pair in splits.train + splits.dev + splits.test + splits.new_questions)
    assert labels == {"yes": 16628 + 2583, "no": 12833, "middle": 949}
    assert not {pair.question for pair in splits.train} & {pair.question for pair in splits.new_questions}


def test_the_other_labelled_corpora(corpora):
    assert len(swda_ia.read(corpora, "dev")) == 515
    assert len(twitter_yn.read(corpora, "train")) == 2200
    assert {pair.label for pair in friends_qia.read(corpora, "dev")} == {"yes", "no", "middle"}
    classes = Counter(request.polite for request in politeness.read(corpora))
    assert classes[True] == pytest.approx(10956 / 4, rel=0.01)
    assert classes[False] == pytest.approx(10956 / 4, rel=0.01)


def test_dialogue_corpora(corpora):
    for corpus in (swda, mrda):
        assert "qy" in {turn.act for dialogue in corpus.read(corpora, "test") for turn in dialogue.turns}
    dialogues = shippable.read(corpora)
    assert (len(dialogues["sgd"]), len(dialogues["persuasion_for_good"])) == (17193, 1017)
    assert all(len(list(agent_replies(found))) > 5000 for found in dialogues.values())
