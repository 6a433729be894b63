import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsttrip.social.masking import mask, values_in


@pytest.mark.parametrize(
    ("content", "masked", "values"),
    [
        ("Pay $4.50 at https://example.com/a?b=1.", "Pay {1} at {2}.", ("$4.50", "https://example.com/a?b=1")),
        ("Ask for Ana Ruiz (ext. 12) on Friday.", "Ask for {1} (ext. {2}) on {3}.", ("Ana Ruiz", "12", "Friday")),
        ('OK, I’ll wait. Reply "not now" or STOP.', "OK, I'll wait. Reply {1} or {2}.", ('"not now"', "STOP")),
        ("Come at 9 a.m. to Acme's café.", "Come at {1} to {2}'s {3}.", ("9 a.m.", "Acme", "café")),
    ],
)
def test_what_must_be_exact_is_masked(content, masked, values):
    assert (mask(content).text, mask(content).values) == (masked, values)


@pytest.mark.parametrize("step", ["license", "W-9, badge and photo", "{1}", "as done."])
def test_a_template_is_masked_alike_whatever_fills_it(step):
    template = "I marked your {step} as done. Pay $5."
    content = template.replace("{step}", step)
    assert mask(content, template).text == "I marked your {1} as done. Pay {2}."
    assert values_in(content, template) == {"step": step}


def test_a_long_content_is_reworded_only_at_its_start():
    head, tail = mask("Bring a pen. " * 5 + "\nThe end.").head_and_tail()
    assert (head.count("pen"), tail.count("pen"), tail.endswith("\nThe end.")) == (3, 2, True)


@given(st.text('Aab1 .?!\n{}"()$é\0', max_size=30), st.none() | st.text("Aab {}x.", max_size=8))
def test_filling_a_masked_text_gives_it_back(content, template):
    masked = mask(content, template)
    assert masked.fill("".join(masked.head_and_tail())) == content


def test_values_that_could_be_split_in_two_ways_are_not_guessed():
    assert values_in("I have your name as on license as Bob.", "I have your {step} as {value}.") == {}


def test_a_value_that_is_also_an_ordinary_word_keeps_its_place():
    masked = mask("Send the photo of your photo.", "Send the photo of your {step}.")
    assert masked.apply_to("Please send the photo of your photo.") == "Please send the photo of your {1}."
