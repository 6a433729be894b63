"""Pick, among a content's checked wordings, the one for this moment of this conversation."""

import zlib
from collections.abc import Sequence

from firsttrip.social.masking import Masked
from firsttrip.social.situation import Placement
from firsttrip.social.words import courtesies, opening, stems, words
from firsttrip.social.writer import Wording, adds_cheer
from firsttrip.text.sentences import split_sentences

# On the scale of a wording's cost.
_SAME_START, _SAME_COURTESY, _PER_EARLIER_OPENING, _SHUFFLE = 1.0, 1.0, 0.3, 0.15


def suits(content: str, wording: str, turn: Placement, is_calm: bool) -> bool:
    """No second question, no sign-off before the turn ends, and no cheer beside bad news."""
    last = split_sentences(wording)[-1]
    signs_off = not stems(last) & stems(content) and "{" not in last and last != split_sentences(content)[-1]
    return not (
        (turn.asks and wording.count("?") > content.count("?"))
        or (signs_off and not turn.closes)
        or (is_calm and adds_cheer(content, wording))
    )


def freshest(wordings: Sequence[Wording], content: Masked, turn: Placement) -> Wording:
    """The cheapest, once it is counted against each that the driver has had its opening or its courtesy."""
    starts = {tuple(words(sentence)[:1]) for sentence in split_sentences(turn.previous)}
    just_had = courtesies(turn.previous) - courtesies(content.text)

    def cost(wording: Wording) -> float:
        text = content.fill(wording.text)
        is_its_own = not turn.opens and words(wording.text)[:1] == words(content.text)[:1]
        repeats = _SAME_START * (tuple(words(text)[:1]) in starts and not is_its_own)
        repeats += _SAME_COURTESY * bool(courtesies(wording.text) & just_had)
        repeats += _PER_EARLIER_OPENING * turn.openings.count(opening(text))
        luck = zlib.crc32(ascii((turn.previous, text)).encode()) / 2**32 if turn.previous else 0
        return wording.cost + repeats + _SHUFFLE * luck

    return min(wordings, key=cost)
