from dataclasses import replace

import numpy as np
import pytest

from firsttrip import paths
from firsttrip.errors import InputError
from firsttrip.inference import tokens
from firsttrip.inference.model import ServedModel, softmax
from firsttrip.studies.answer_runs import PAPER
from firsttrip.training.loop import Schedule
from firsttrip.training.pairs import LABELS, held_out
from firsttrip.training.transformer import Transformer
from tests.shallow import first_layers

KERNEL = "encoder/layer_._0/intermediate/dense/kernel"
PAIRS = [("have you had your car inspected", "going tomorrow after i drop off the kids"), ("are you 21", "im 34")]


@pytest.mark.parametrize(
    "base", ["sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/nli-deberta-v3-xsmall", PAPER.encoder]
)
def test_the_encoder_agrees_with_the_transformers_library(pretrained, base):
    model = pretrained(base)
    from transformers import TFAutoModel

    batch = model.examples(PAIRS)
    states = TFAutoModel.from_pretrained(base)(batch["ids"], batch["mask"], batch["segments"])[0].numpy()
    expected = (states * batch["mask"][..., None]).sum(1) / batch["mask"].sum(1, keepdims=True)
    assert model.outputs(PAIRS) == pytest.approx(expected, abs=1e-3)


def test_roberta_trains_with_the_papers_settings(pretrained):
    model = pretrained(PAPER.encoder, labels=LABELS, layers=2)
    examples = model.examples(PAIRS, model.targets(["no", "yes"]))
    tuned = model.fit(examples, Schedule([np.arange(2)] * 8, PAPER.rate, PAPER.batch_size))
    before, after = (softmax(each.outputs(PAIRS))[[0, 1], [1, 0]].prod() for each in (model, tuned))
    assert after > before


def test_trainable_weights_are_restored_from_the_shipped_file(tmp_path):
    shipped = paths.MODELS / "interpreter"
    texts = [pair.plain for pair in held_out("dev")[:60]]
    restored, served = Transformer.restore(shipped), ServedModel(shipped, LABELS).outputs(texts)
    assert np.abs(softmax(restored.outputs(texts)) - softmax(served)).mean() < 0.01
    (shallow := first_layers(restored, 2)).save(tmp_path)
    assert np.abs(softmax(ServedModel(tmp_path, LABELS).outputs(texts)) - softmax(shallow.outputs(texts))).mean() < 0.01
    again = Transformer.restore(tmp_path).weights
    assert all(np.allclose(again[name], array, rtol=1e-5, atol=0) for name, array in shallow.weights.items())


def test_a_long_answer_is_cut_and_the_question_survives():
    tokenizer = Transformer.restore(paths.MODELS / "interpreter").tokenizer
    ids = tokens.encode(tokenizer, [("is your car insured", "well " * 3000)], 96)["ids"][0].tolist()
    assert len(ids) == 96
    assert tokenizer.decode(ids).startswith("is your car insured well")


def test_a_folder_with_another_kind_of_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="another kind of model"):
        ServedModel(paths.MODELS / "detector", LABELS)
    with pytest.raises(InputError, match="not a model folder"):
        ServedModel(tmp_path, LABELS)


def test_a_change_of_less_than_half_a_step_survives_saving(tmp_path):
    model = Transformer.restore(paths.MODELS / "detector")
    kernel = model.weights[KERNEL]
    step = np.abs(kernel).max(0) / 63
    change = 0.2 * step * (np.abs(kernel) < 60 * step)
    replace(model, weights=model.weights | {KERNEL: (kernel + change).astype(np.float32)}).save(tmp_path)
    kept = Transformer.restore(tmp_path).weights[KERNEL] - kernel
    assert kept.mean() == pytest.approx(change.mean(), rel=0.05)


def test_any_encoder_of_the_library_trains_from_a_folder_and_survives_saving(pretrained, tmp_path):
    from transformers import AutoTokenizer, DistilBertConfig, TFAutoModel

    pretrained("sentence-transformers/all-MiniLM-L6-v2", layers=1)
    AutoTokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2").save_pretrained(tmp_path / "base")
    base = TFAutoModel.from_config(DistilBertConfig(dim=32, n_layers=1, n_heads=2, hidden_dim=64))
    base.build_in_name_scope()
    base.save_pretrained(tmp_path / "base", safe_serialization=True)
    model = Transformer.pretrained(str(tmp_path / "base"), LABELS)
    examples = model.examples(PAIRS, model.targets(["no", "yes"]))
    model.fit(examples, Schedule([np.arange(2)] * 150, 0.01)).save(tmp_path / "tuned")
    served = ServedModel(tmp_path / "tuned", LABELS).outputs(PAIRS)
    assert [LABELS[at] for at in served.argmax(1)] == ["no", "yes"]
    assert Transformer.restore(tmp_path / "tuned").outputs(PAIRS) == pytest.approx(served, abs=0.1)
