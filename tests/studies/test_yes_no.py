from firsttrip.studies import answer_data, answer_runs, answers, detection
from firsttrip.studies.answer_data import AnswerData
from firsttrip.studies.answer_runs import Run, Settings
from firsttrip.training.pairs import Pair

PAIRS = [Pair("Is it done?", answer, label) for answer, label in [("all done", "yes"), ("never", "no")]] * 10
NAMES = ["Circa", "SWDA-IA", "Friends", "Twitter"]
DATA = AnswerData(*(dict.fromkeys(names, PAIRS) for names in (NAMES[:2], NAMES[2:], NAMES, NAMES)))


def test_alpha_is_chosen_on_the_selection_sets_and_scored_on_the_test_sets(monkeypatch, tmp_path):
    right, always_yes = [pair.label for pair in PAIRS], ["yes"] * len(PAIRS)

    def predict(run, *_):
        selection, test = (right if run.alpha == alpha else always_yes for alpha in (0.8, 0.5))
        return {"selection": dict.fromkeys(NAMES, selection), "test": dict.fromkeys(NAMES, test)}

    monkeypatch.setattr(answer_data, "gather", lambda *_: DATA)
    monkeypatch.setattr(answer_runs, "predict", predict)
    *_, only_swda, both = answers.run(tmp_path, Settings(), tmp_path)[0].rows
    assert only_swda[:3] == ["blended, all", "SWDA-IA", "1.00*"]
    assert both[:3] == ["blended, all", "Circa + SWDA-IA", "0.33"]


def test_a_blended_run_learns_and_is_kept(pretrained, monkeypatch, tmp_path):
    run, settings = Run(("Circa",), "all", alpha=0.5), Settings(rate=3e-4, blended_batch_size=8, layers=None, m=3)
    pretrained(settings.encoder)
    predictions = answer_runs.predict(run, DATA, settings, tmp_path)
    assert predictions["test"]["Friends"] == [pair.label for pair in PAIRS]
    monkeypatch.delattr(answer_runs, "Transformer")
    assert answer_runs.predict(run, DATA, settings, tmp_path) == predictions


def test_turns_that_overlap_a_held_out_question_are_dropped():
    pairs = [Pair(question, "yes", "yes") for question in ("Hey! Did you see Ross?", "Did you see", "Did you eat?")]
    kept = answer_data.without_overlap(pairs, [Pair("Did you see Ross?", "he left", "no")])
    assert [pair.question for pair in kept] == ["Did you eat?"]


def test_the_detector_beats_the_relaxed_rules_on_gold_acts(corpora):
    sets = {name: labelled[:2500] for name, labelled in detection.gold_acts(corpora).items()}
    rows = detection.score_table("", {"rules": detection.by_rule, "ours": detection.shipped_detector()}, sets).rows
    f1 = {(row[0], row[1]): row[-1].value for row in rows}
    assert all(f1[name, "ours"] > f1[name, "rules"] for name in sets)
