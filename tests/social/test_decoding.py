import numpy as np

from firsttrip.social import content, decoding
from firsttrip.social.phrases import Phrase
from firsttrip.social.situation import Slot

WORDS = [decoding.START, decoding.END, "_", ".", "?", "thanks", "could", "you", "free"]
SLOTS = [
    Slot([Phrase("Thanks.", "opening")], optional=True),
    Slot([Phrase("_.", "request"), Phrase("Could you _?", "request")]),
    Slot([Phrase("_.", "statement")]),
    Slot([], optional=True),
]


def decode(*favourites):
    logits = np.array([[100.0 * (9 - favourites.index(word)) if word in favourites else 0 for word in WORDS]])
    vocabulary = {word: at for at, word in enumerate(WORDS)}
    (wording,) = decoding.sample(lambda *_: logits, SLOTS, vocabulary, np.ones(1), np.random.default_rng(0))
    return content.render(content.parse("Send it.\nAcme pays."), wording.phrases)


def test_the_model_chooses_the_wording():
    assert decode("thanks", "could") == "Thanks. Could you send it?\nAcme pays."
    assert decode("could") == "Could you send it?\nAcme pays."


def test_it_cannot_stop_early_or_add_an_unlisted_word():
    assert decode(decoding.END, "free", "_") == "Send it.\nAcme pays."
