import json

import pytest


def results(process):
    assert process.returncode == 0, process.stderr
    return [json.loads(line) for line in process.stdout.splitlines()]


def test_detect(firsttrip, write):
    rows = results(firsttrip("detect", write("id,text\n1,can i use my wifes car\n2,will do\n3,\n")))
    assert [row["yes_no_question"] for row in rows] == [True, False, False]
    assert [row["probability"] > 0.5 for row in rows] == [True, False, False]


def test_interpret(firsttrip, write):
    file = write("question\tanswer\nHad your car inspected?\tgoing tomorrow\nHad your car inspected?\t\n", "rows.tsv")
    first, second = results(firsttrip("interpret", file))
    assert (first["label"], first["confident"], list(first["probabilities"])) == ("no", True, ["yes", "no", "middle"])
    assert (second["label"], second["confident"]) == ("middle", False)
    assert not results(firsttrip("interpret", file, "--threshold", 1))[0]["confident"]


def test_score(firsttrip, write):
    rude, kind = results(firsttrip("score", write("text\nWhy did you not send it?\nThanks! Could you please send it?")))
    assert rude["politeness"] < 0.5 < kind["politeness"]
    assert rude["positivity"] == 0 < kind["positivity"]


def test_reply(firsttrip, write):
    row = {"content": "Send a photo of your license.", "politeness": 0.95, "positivity": 0.4, "message": "done"}
    file = write(json.dumps(row) + "\n" + json.dumps(row | {"content": ""}), "rows.jsonl")
    worded, empty = results(firsttrip("reply", file))
    assert "end a photo of your license" in worded["text"]
    assert (worded["source"], worded["politeness"] > 0.65, worded["positivity"] > 0.2) == ("model", True, True)
    assert (empty["text"], empty["source"]) == ("", "approved")


@pytest.mark.parametrize(
    ("command", "content", "cause"),
    [
        ("detect", "words\nhi", "no column named text"),
        ("reply", "content,politeness,positivity\nGo.,1,0\nGo.,7,0", "line 3: politeness must be a number from 0 to 1"),
    ],
)
def test_bad_input_prints_its_cause_and_no_rows(firsttrip, write, command, content, cause):
    process = firsttrip(command, write(content))
    assert (process.returncode, process.stdout) == (2, "")
    assert cause in process.stderr
    assert "Traceback" not in process.stderr


def test_a_missing_corpus_is_named_with_its_address(firsttrip, tmp_path):
    process = firsttrip("train", "interpreter", "--corpora", tmp_path)
    assert process.returncode == 2
    assert "https://github.com/google-research-datasets/circa" in process.stderr
