"""A model that was trained on natural language inference (NLI), with the head that it was published with."""

from collections.abc import Sequence

from transformers import AutoConfig, AutoTokenizer, TFAutoModelForSequenceClassification

from firsttrip.training.loading import loading

RELATIONS = ("entailment", "contradiction", "neutral")

_MOST_TOKENS = 160


class EntailmentModel:
    def __init__(self, base: str) -> None:
        with loading(base, "Give an NLI model with --model: a folder, or a name on a hub that this machine can reach."):
            self._relations = {at: name.lower() for at, name in AutoConfig.from_pretrained(base).id2label.items()}
            if set(self._relations.values()) != set(RELATIONS):
                raise ValueError(f"its labels are not {', '.join(RELATIONS)}.")
            self._model = TFAutoModelForSequenceClassification.from_pretrained(base)
            self._tokenizer = AutoTokenizer.from_pretrained(base)

    @property
    def parameters(self) -> int:
        return int(self._model.num_parameters())

    def relations(self, premises: Sequence[str], hypothesis: str) -> list[str]:
        batch = self._tokenizer(
            list(premises),
            [hypothesis] * len(premises),
            padding=True,
            truncation="only_first",
            max_length=_MOST_TOKENS,
            return_tensors="tf",
        )
        return [self._relations[at] for at in self._model(**batch).logits.numpy().argmax(1)]
