"""People's requests to assistants: CLINC150 (Larson et al. 2019) and NLU++ (Casanueva et al. 2022)."""

import json
from pathlib import Path

from firsttrip.training.corpora.source import Source

CLINC = Source("clinc150", "https://github.com/clinc/oos-eval")
NLUPP = Source("nlupp", "https://github.com/PolyAI-LDN/task-specific-datasets")

# These do answer a question, or ask for something that the assistant can do.
_MEANINGFUL = {"yes", "no", "maybe", "cancel", "repeat", "affirm", "deny", "dont_know", "acknowledge", "end_call"}


def read(corpora: Path) -> list[str]:
    """Those that answer nothing."""
    clinc = json.loads(CLINC.texts(corpora, r"data_full\.json")[0][1])
    nlupp = [entry for _, text in NLUPP.texts(corpora, r"nlupp/data/\w+/fold\d+\.json") for entry in json.loads(text)]
    return [text for text, intent in clinc["train"] + clinc["oos_train"] if intent not in _MEANINGFUL] + [
        entry["text"] for entry in nlupp if _MEANINGFUL.isdisjoint(entry.get("intents", []))
    ]
