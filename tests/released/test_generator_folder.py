import json
import subprocess
from pathlib import Path

import pytest

from firsttrip import paths
from firsttrip.nlg.client import may_be_sent
from firsttrip.social import ReplyGenerator

WORDED = json.loads((Path(__file__).parent / "c1a675a" / "worded.json").read_text())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """That release's own generator, which has the format of those that it tuned."""
    archive = subprocess.run(["git", "archive", "c1a675a:models/generator"], cwd=paths.PROJECT, capture_output=True)
    if archive.returncode:
        pytest.skip("needs the repository's history")
    subprocess.run(["tar", "x"], input=archive.stdout, cwd=(folder := tmp_path_factory.mktemp("tuned")), check=True)
    return folder


def test_it_words_replies_as_it_did_and_the_client_lets_them_through(folder):
    generator = ReplyGenerator(folder)
    replies = [generator.reply(*each["given"]) for each in WORDED]
    assert {reply.source for reply in replies} == {"model"}
    # Processors differ in their 8-bit products, which can tip a close choice.
    assert sum(reply.text == each["text"] for reply, each in zip(replies, WORDED, strict=True)) >= len(WORDED) - 2
    assert all(may_be_sent({"approved": {"text": each["given"][0]}}, each["text"]) for each in WORDED)
