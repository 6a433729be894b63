import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from firsttrip.social import guard
from firsttrip.training import wordings

CONTENT = "Do not pay Acme $20. Send form 4 to https://example.com/a. Is it signed?"
WORDED = "Thanks. Please do not pay Acme $20. Kindly send form 4 to https://example.com/a. May I ask, is it signed?"


def test_social_wording_passes():
    assert guard.fault(CONTENT, WORDED) is None
    assert guard.fault(CONTENT, CONTENT) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("do not", "do"),
        ("$20", "$200"),
        ("Acme", "acme"),
        ("example.com/a", "example.com/a/b"),
        ("example.com/a.", "example.com/a?"),
        ("signed?", "signed."),
        ("signed?", "signed? Thank you."),
        ("Thanks.", "You are approved."),
        ("Thanks.", "Thanks. 😀"),
        ("Kindly send", "Never send"),
        ("Kindly send", "Kindly never send"),
        ("Thanks.", "Thanks. " * 40),
    ],
)
def test_any_other_change_is_refused(old, new):
    assert guard.fault(CONTENT, WORDED.replace(old, new))


def test_a_statement_cannot_become_a_question():
    assert guard.fault("You are approved.", "You are approved?")
    assert guard.fault("You are approved", "You are approved?")


CONTENTS = st.sampled_from([" ".join(item.sentences) for item in wordings.written("dev.jsonl")])


@given(CONTENTS, st.sampled_from(["drop", "swap", "not", "no", "7", "Sam", "free", "example.org"]), st.data())
def test_no_change_to_a_contents_words_gets_through(content, change, data):
    words = content.split()
    at = data.draw(st.integers(0, len(words) - 1))
    changed = {"drop": [], "swap": [words[at - 1]]}.get(change, [change, words[at]])
    assume(changed != [words[at]])
    assert guard.fault(content, " ".join(["Thanks.", *words[:at], *changed, *words[at + 1 :]]))
