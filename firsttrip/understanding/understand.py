"""A message, in its context, becomes a list of facts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from firsttrip.project.project import Project
from firsttrip.project.steps import Step
from firsttrip.text import dates
from firsttrip.text.plain import plain
from firsttrip.text.segments import LONGEST_MESSAGE
from firsttrip.understanding import facts, marks, mentions, retracting, values
from firsttrip.understanding.classifier import Guess, IntentClassifier, embed
from firsttrip.understanding.context import CITY, OPT_OUT, PERSON, PHOTO, Context
from firsttrip.understanding.facts import Fact
from firsttrip.understanding.packing import split_words
from firsttrip.understanding.questions import QuestionReader
from firsttrip.understanding.reader import Reader, Scores
from firsttrip.understanding.steps import SURE, StepReader
from firsttrip.yesno import AnswerInterpreter, QuestionDetector
from firsttrip.yesno.interpreter import THRESHOLD

_MOST_STEPS = 10  # in one pass. Of more, those nearest to the message are read
_MOST_QUESTIONS, _MOST_CLAUSES = 3, 6
# What is hard to undo needs more than an even chance.
_NEEDED = {"opt_out": 0.75, "withdraw": 0.6, "give_up": 0.6, "retract": 0.6, "foreign": 0.6}
_MIGHT_OPT_OUT, _BEYOND_DOUBT = 0.3, 0.98
_LIKE_AN_EXAMPLE = 0.8
_MAY_IMPLY_A_QUESTION = {"person", "complaint", "help", "status"}
_SHORT_CHOICE = 8  # words
_OLDEST, _YOUNGEST = 99, 10
_COMMAND = re.compile(r"\s*/\w+\s*(?:[{@].*)?", re.DOTALL)
_TWO_QUESTIONS = re.compile(r"[?.]|\b(?:and|also|plus|n)\b", re.IGNORECASE)
_BETWEEN_CLAUSES = re.compile(r"[.,;!?\n]|\b(?:and|but|also)\b", re.IGNORECASE)
_NOT_PROSE = re.compile(r"[{}<>_=\\|]")  # code and markup, which the reader never learnt from
_OPENS_AS_A_QUESTION = re.compile(r"(?:who|wh?at|where|why|how|which)s? (?!an? |i )\w+ \w+")
_TO_COME = re.compile(r"\b(?:heres?|next|coming|sending|send|about to|gonna|now)\b")


class Understander:
    def __init__(
        self, project: Project, classifier: IntentClassifier, model: Path | None = None, **for_questions: float
    ) -> None:
        adapted, threshold = project.interpreter_settings()
        self._project, self._reader = project, Reader(model)
        self._interpreter = AnswerInterpreter(adapted, threshold)
        # A team that has moved the interpreter's threshold means the assistant's.
        self._steps = StepReader(self._interpreter, bool(adapted), SURE if threshold == THRESHOLD else threshold)
        self._questions = QuestionReader(
            project, classifier, self._reader, self._interpreter, QuestionDetector(), **for_questions
        )
        _ = self._questions.index  # now, and not in the first turn

    def understand(self, text: str, context: Context) -> list[Fact]:
        """An opt-out hides the texts that came with it from the reader, so those are read again without it."""
        found, texts = self._understand(text, context), [line for line in text.splitlines() if line.strip()]
        grave = [fact for fact in found if isinstance(fact, facts.Act) and fact.name in ("opt_out", "withdraw")]
        if not any(act.name == "opt_out" for act in grave) or not 1 < len(texts) <= _MOST_CLAUSES:
            return found
        in_view = _shortlisted(text, context)
        others = [each for each in texts if self._reader.read(each, in_view).acts["opt_out"] < 0.5]
        return [*self._understand("\n".join(others), context), *grave] if 0 < len(others) < len(texts) else found

    def _understand(self, text: str, context: Context) -> list[Fact]:
        if not split_words(text[:LONGEST_MESSAGE], context.today) and context.photos:
            return list(self._photos("", Scores(), context))
        if reason := _why_unreadable(text, context):
            return [facts.Unreadable(1.0, text[:LONGEST_MESSAGE], reason)]
        if context.offered and (chosen := self._questions.chosen(text, context)) and len(text.split()) <= _SHORT_CHOICE:
            return [chosen]
        is_offer = context.open in (PERSON, OPT_OUT)
        in_view = _shortlisted(
            text, replace(context, open=None, question="") if is_offer or context.offered else context
        )
        scores = self._reader.read(text, in_view)
        self._look_for_both(text, scores, in_view)
        guess = self._questions.classifier.guess(text)
        acts = list(_acts(text, scores, guess))
        steps, said = self._project.settings.steps, _without_questions(text, scores)
        held = [*values.read(self._reader, text, scores, in_view, steps, self._project.settings.sms.region)]
        if any(each.value for each in held):  # a name may seem foreign
            acts = [act for act in acts if act.name != "foreign"]
        if any(act.name == "foreign" for act in acts) and not context.photos:
            return [facts.Unreadable(scores.acts["foreign"], text, "english_only"), *acts]
        found: list[Fact] = [*held, *self._marked(text, scores, context)]
        if not self._project.settings.has_cities or any(each.step == context.open and each.value for each in held):
            found = [f for f in found if not isinstance(f, facts.City) or (f.key and self._project.settings.has_cities)]
        # A value's own step gets no yes or no.
        without_value = [step for step in steps if step.id not in {each.step for each in held}]
        answers = [*self._steps.answers(text, said, scores, in_view, without_value)]
        found += marks.doubted(answers, text, in_view, self._reader)
        found += [facts.Skip(odds["skip"], said, step) for step, odds in scores.steps.items() if odds["skip"] > 0.5]
        found += self._photos(text, scores, context)
        found += retracting.misplaced_answer(text, found, context, steps)
        city = next((fact.key for fact in found if isinstance(fact, facts.City) and fact.key), context.city)
        found += self._asked(text, scores, replace(context, city=city))
        is_common = guess.intent.startswith("faq_") and min(guess.confidence, guess.likeness) >= _LIKE_AN_EXAMPLE
        is_common = is_common and self._project.has_answer(guess.intent)
        # A project's own examples count, and so does a question word, though the reader saw no question.
        if not found and not acts and (is_common or _OPENS_AS_A_QUESTION.match(plain(text))):
            found.append(self._questions.read(text, text, [], False, context))
        elif not found and {act.name for act in acts} <= _MAY_IMPLY_A_QUESTION and len(text.split()) > 2:
            found += filter(None, [self._questions.implied(text, context)])
        if is_offer and said:
            found += self._answer_to_offer(said, context, says_more=bool(found))
            if context.open == PERSON and any(isinstance(fact, facts.Act) for fact in found):
                acts = [act for act in acts if act.name != "maybe_opt_out"]  # its "no thanks" was to the offer
        return found + acts

    def _look_for_both(self, text: str, scores: Scores, context: Context) -> None:
        """An opt-out and a withdrawal of consent hide each other from the reader, so each clause is read alone."""
        clauses = [clause for clause in _BETWEEN_CLAUSES.split(text) if len(clause.split()) > 2][:_MOST_CLAUSES]
        for found, other in (("opt_out", "withdraw"), ("withdraw", "opt_out")):
            if scores.acts[found] > 0.5 > scores.acts[other] and len(clauses) > 1:
                scores.acts[other] = max(self._reader.read(clause, context).acts[other] for clause in clauses)

    def _marked(self, text: str, scores: Scores, context: Context) -> Iterator[Fact]:
        places: dict[str | None, Fact] = {}
        for span in scores.spans:
            words = text[span.start : span.end]
            if span.tag == "city" and plain(text[: span.start]).split()[-1:] == ["not"]:
                if not any(other.tag == "city" for other in scores.spans if other is not span) and context.open != CITY:
                    yield facts.Act(span.confidence, text, "retract")
            elif span.tag == "city" and span.confidence >= SURE:
                keys = mentions.cities_in(words, self._project.settings)
                places |= {key: facts.City(span.confidence, words, key) for key in keys or [None]}  # type: ignore[list-item]
            elif span.tag == "date" and (day := dates.coming_day(words, context.today)):
                yield facts.Day(span.confidence, words, day.isoformat())
            elif span.tag == "age" and span.confidence >= SURE:
                years = dates.age(words, context.today)
                if years and _YOUNGEST <= years.least <= _OLDEST:
                    yield facts.Age(span.confidence, words, years.least, years.most)
        if context.open == CITY and not places:  # a city's name alone is exact
            cities = self._project.settings.cities.items()
            named = [key for key, city in cities if plain(text) in map(plain, (city.name, *city.aliases))]
            places = {key: facts.City(1.0, text, key) for key in named if "?" not in text}
        served = [fact for key, fact in places.items() if key]
        yield from (served or places.values()) if len(served) < 2 else ()

    def _photos(self, text: str, scores: Scores, context: Context) -> Iterator[Fact]:
        documents = [step for step in self._project.settings.steps if step.kind == "document"]
        shown = [step for step in documents if scores.steps.get(step.id, {}).get("photo", 0) > 0.5]
        if context.photos and not shown and context.staff_text:
            asked_for = [step for step in documents if mentions.place_of(context.staff_text, step) is not None]
            yield from (
                facts.PhotoSubject(1.0, context.staff_text, step.id) for step in asked_for if len(asked_for) == 1
            )
        if context.open == PHOTO and not shown:  # a document's name alone is exact
            shown = [step for step in documents if mentions.is_name_of(text, step)]
        places = {step.id: mentions.place_of(text, step) for step in shown}
        if len(shown) == 1 or None not in places.values():  # or else their order is not known
            coming = not context.photos and bool(_TO_COME.search(plain(text)))
            for step in sorted(places, key=lambda step: places[step] or 0):
                yield facts.PhotoSubject(scores.steps.get(step, {}).get("photo", 1.0), text, step, coming)

    def _asked(self, text: str, scores: Scores, context: Context) -> Iterator[Fact]:
        about = {step: scores.steps.get(step.id, {}).get("about", 0.0) for step in self._project.settings.steps}
        topics: list[Step] = sorted((step for step in about if about[step] > 0.25), key=lambda step: -about[step])
        spans = [span for span in scores.spans if span.tag == "question"]
        spans = ([span for span in spans if " " in text[span.start : span.end]] or spans[-1:])[:_MOST_QUESTIONS]

        def read(start: int, end: int) -> facts.Question:
            whole = text if len(spans) == 1 else text[start:end]
            # Of several questions, one that names a step takes it from the others.
            theirs = [step for step in topics if mentions.place_of(text[start:end], step) is not None]
            theirs = theirs or [step for step in topics if len(spans) == 1 or mentions.place_of(text, step) is None]
            return self._questions.read(text[start:end], whole, theirs, scores.acts["follow_up"] > 0.5, context)

        found = [read(span.start, span.end) for span in spans]
        if len(found) > 1 and not _TWO_QUESTIONS.search(text, spans[0].start + 3, spans[-1].start + 4):
            joined = read(spans[0].start, spans[-1].end)  # it may be one question, cut in two
            found = [joined] if joined.faq and not all(each.faq and each.confidence > 0.9 for each in found) else found
        yield from found

    def _answer_to_offer(self, said: str, context: Context, says_more: bool) -> Iterator[Fact]:
        reading = self._interpreter.interpret(context.question, said)
        if reading.confident and not says_more:
            yield facts.Act(
                reading.probabilities[reading.label], said, "accept" if reading.label == "yes" else "decline"
            )


def _why_unreadable(text: str, context: Context) -> str | None:
    if len(text) > LONGEST_MESSAGE:
        return "too_long"
    if _COMMAND.fullmatch(text) or len(_NOT_PROSE.findall(text)) > max(len(text) / 8, 3):
        return "cannot_help"
    read = "".join(word.read for word in split_words(text, context.today))
    if not plain(read):
        return None if "?" in read else "cannot_read"
    return "english_only" if 2 * sum(map(str.isascii, read)) < len(read) else None


def _acts(text: str, scores: Scores, guess: Guess) -> Iterator[facts.Act]:
    odds = dict(scores.acts)
    stops = min(odds["opt_out"] + odds.pop("maybe_opt_out"), 1.0)
    if odds["opt_out"] < _BEYOND_DOUBT:  # the intent classifier gives a second opinion
        odds["opt_out"] = (2 * odds["opt_out"] + guess.probabilities.get("opt_out", odds["opt_out"])) / 3
    if stops >= _MIGHT_OPT_OUT and odds["opt_out"] < _NEEDED["opt_out"]:
        yield facts.Act(stops, text, "maybe_opt_out")
    yield from (facts.Act(each, text, name) for name, each in odds.items() if each >= _NEEDED.get(name, 0.5))


def _without_questions(text: str, scores: Scores) -> str:
    for span in reversed(scores.spans):
        if span.tag == "question":
            text = f"{text[: span.start]} {text[span.end :]}"
    return " ".join(text.split()) if text.strip(" \n?.,!") else ""


def _shortlisted(text: str, context: Context) -> Context:
    if len(context.steps) <= _MOST_STEPS:
        return context
    parts = [embed(part) for part in [text, *_BETWEEN_CLAUSES.split(text)[:_MOST_CLAUSES]] if plain(part)]
    nearness = {
        step: max(embed(f"{step.name} {step.question}") @ part for part in parts or [embed("")])
        for step in context.steps
    }
    ranked = sorted(context.steps, key=lambda step: (step.id == context.open or step.recent, nearness[step]))
    return replace(context, steps=tuple(step for step in context.steps if step in ranked[-_MOST_STEPS:]))
