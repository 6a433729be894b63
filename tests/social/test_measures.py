import pytest
from hypothesis import given
from hypothesis import strategies as st
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from firsttrip.social import SocialScorer, find_strategies
from firsttrip.social.politeness import PolitenessModel
from firsttrip.social.positivity import cheer, positivity
from firsttrip.social.tagging import tag
from firsttrip.training import politeness as train_politeness
from firsttrip.training.corpora import politeness

LIBRARY = SentimentIntensityAnalyzer()


def test_positivity_is_the_papers_on_its_example():
    text = "Nice! The 2 links I sent you will be your best friends. Good luck! Let me know how it goes for you."
    assert round(SocialScorer().score(text).positivity, 2) == 0.49


def test_courtesy_is_not_cheer():
    assert cheer("Please send it. Thank you.") == 0 < positivity("Please send it. Thank you.")


@pytest.mark.parametrize(
    ("text", "tagged"),
    [
        ("Hi Maria, see https://example.com/a?b=1.", "Hi <name>, see <url>."),
        ("Mail a.b@example.com or visit example.com/help", "Mail <email> or visit <url>"),
        ("Come on March 3rd or 4/12/2026, not Monday", "Come on <date> or <date>, not <date>"),
        ("Call (555) 010-0199 about the $4.50 fee", "Call <number> about the $<number> fee"),
        ("@sam Thanks for that ^JT", "<name> Thanks for that <name>"),
        ("Hello, Can you help?", "Hello, Can you help?"),
    ],
)
def test_tags(text, tagged):
    assert tag(text) == tagged


@pytest.mark.parametrize(
    ("text", "strategies"),
    [
        ("Please send it.", ["please_start"]),
        ("Could you please send it?", ["counterfactual_modal", "please", "second_person"]),
        ("Sorry. I think we lost it.", ["apologizing", "first_person_plural", "first_person_start", "hedges"]),
        ("So why not? What is it?", ["direct_question", "direct_start"]),
        ("Hi, thanks.", ["gratitude", "greeting"]),
    ],
)
def test_strategies(text, strategies):
    assert [name for name in find_strategies(text) if not name.endswith("lexicon")] == strategies


def test_the_shipped_svm_is_what_the_corpus_gives(corpora):
    rebuilt, shipped = train_politeness.fit(politeness.read(corpora)), PolitenessModel.load()
    assert rebuilt.weights == pytest.approx(shipped.weights, abs=0.01)


@given(
    st.lists(
        st.sampled_from(
            [
                "good",
                "BAD",
                "not",
                "no",
                "but",
                "never",
                "so",
                "this",
                "least",
                "at",
                "kind",
                "of",
                "the",
                "bomb",
                "very",
                "or",
                "!",
                "x",
            ]
        )
    )
)
def test_positivity_is_the_librarys_own(words):
    text = " ".join(words)
    assert positivity(text) == LIBRARY.polarity_scores(text)["pos"]


def test_the_scorer_ranks_statements_as_people_do():
    rude, plain, kind = (
        SocialScorer().score(text).politeness
        for text in (
            "Kindly stop wasting our time and read the instructions.",
            "The form goes to the front desk.",
            "Thanks so much for your patience, I know this took a while.",
        )
    )
    assert rude < 0.35 < plain < 0.65 < kind


def test_the_papers_svm_stays_as_an_option():
    assert SocialScorer(svm=True).score("Could you send it?").politeness == round(
        PolitenessModel.load()("Could you send it?"), 4
    )
