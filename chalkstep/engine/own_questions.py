"""Works out the answer to a lecturer's question, on the run that is in view."""

import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from msgspec.structs import replace

from chalkstep.algorithms.core.typed import Ambiguous, read_number, split_numbers
from chalkstep.contract.facts import Fact
from chalkstep.inputs.dataset import BadInput, excerpt
from chalkstep.inputs.lesson_file import OwnQuestion
from chalkstep.running.run import Refused, Run
from chalkstep.running.scene import Scene
from chalkstep.vocabulary.marking import allowances, is_right
from chalkstep.vocabulary.prose import points
from chalkstep.vocabulary.text import GLYPHS, listed, num, vec

from .films import run_of
from .markdown import from_markdown, from_plain
from .named_facts import MOST_NUMBERS, fact_named, numbers_in
from .protocol.lessons import Posed
from .protocol.message import Rich

WITHIN = re.compile(r"±|\+/?-")
# By default, a place is right within this share of the plot's width and height.
REACH = 0.07
DECORATION = " *`$\N{NO-BREAK SPACE}"
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    **dict.fromkeys(("<=", "≤"), operator.le),
    **dict.fromkeys((">=", "≥"), operator.ge),
    "<": operator.lt,
    ">": operator.gt,
    "=": is_right,
}


def posed(question: OwnQuestion, scene: Scene) -> Posed:
    try:
        answered = Answer(question, scene).posed()
    except BadInput as error:
        answered = Posed("choice", fault=str(error))
    prompt, because = map(from_markdown, (question.prompt, question.because))
    return replace(answered, prompt=prompt, because=because)


def read_numbers(text: str, several: bool = False) -> list[float]:
    """Reads typed numbers. One that is written as a whole number is a count, and so an int.
    A comma alone is a decimal mark, or marks thousands, unless there must be `several`."""
    try:
        parts = [text] if not several and _is_one_number(text) else split_numbers(text)
        values = [read_number(part) for part in parts]
    except ValueError:
        values = []
    if not (0 < len(values) <= MOST_NUMBERS and np.isfinite(values).all()):
        raise BadInput(
            f"{excerpt(text)} is no answer. Give a number, several as in 1, 2, or a fact such as "
            "{cost}."
        )
    pairs = zip(parts, values, strict=True)
    return [
        int(x) if re.fullmatch(r"\s*[-−+]?\d{1,15}(,\d{3})*\s*", part) else x for part, x in pairs
    ]


def _is_one_number(text: str) -> bool:
    if re.search(r"[\s;(]", text.strip()):
        return False
    try:
        read_number(text)
    except ValueError as error:
        # 1,234 is one number, though there is no telling which.
        return isinstance(error, Ambiguous)
    return True


class Answer:
    def __init__(self, question: OwnQuestion, scene: Scene) -> None:
        self.question, self.scene = question, scene
        self.text, *within = WITHIN.split(question.answer.strip(), maxsplit=1)
        self.within = within[0].strip() if within else ""

    def posed(self) -> Posed:
        question = self.question
        if question.choices and question.form == "answer":
            return self._choice()
        if not self.text:
            raise BadInput("The question has no answer yet.")
        forms = {"point": self._points, "place": self._place, "goal": self._goal}
        return forms.get(question.form, self._numbers)()

    @property
    def _run(self) -> Run:
        if isinstance(result := run_of(self.scene), Refused):
            raise BadInput(f"There is no run to ask about. {result.refusal}")
        return result

    def _fact(self, text: str) -> tuple[str, Fact] | None:
        return fact_named(self._run, self.scene, text) if "{" in text else None

    def _margin(self, value: float) -> float:
        margin = abs(read_numbers(self.within)[0])
        return margin * abs(value) if self.within.endswith("%") else margin

    def _choice(self) -> Posed:
        choices = self.question.choices
        right = [place for place in self.question.right if 0 <= place < len(choices)]
        if self.text:
            _, fact = self._fact(self.text) or ("", Fact(self.text))
            if not (matching := _matching(choices, fact)):
                raise BadInput(f"The answer is {excerpt(fact.text)}, which is none of the choices.")
            right = sorted({*right, *matching})
        if not right:
            raise BadInput("No choice is marked as right.")
        shown = [*map(from_markdown, choices)]
        answer: Rich = [piece for place in right for piece in (" or ", *shown[place])]
        return Posed("choice", choices=shown, right=right, answer=answer[1:])

    def _numbers(self) -> Posed:
        if named := self._fact(self.text):
            names, values = numbers_in(*named)
        else:
            values = read_numbers(self.text)
            names = [f"{n}." for n, _ in enumerate(values, 1)] if values[1:] else ["Answer"]
        accepted = [[(x, self._margin(x))] for x in values] if self.within else allowances(values)
        pairs = (f"{name} = {num(x)}" for name, x in zip(names, values, strict=True))
        answer = ", ".join(pairs if named and values[1:] else map(num, values))
        return Posed("numbers", names=names, accepted=accepted, answer=[answer])

    def _points(self) -> Posed:
        text = self.text.removeprefix("any of").strip()
        named, any_one = self._fact(text), " or " in text or self.text.startswith("any of")
        if named and not isinstance(named[1].value, str):
            numbers = np.ravel(named[1].value).tolist()
        else:
            numbers = read_numbers(re.sub(r"(,|\bor\b|\band\b|\s)+", ";", text))
        if unknown := set(numbers) - set((self._run.problem.rows + 1).tolist()):
            raise BadInput(f"There is no point {num(min(unknown))}. Points count from 1.")
        numbers = list(dict.fromkeys(map(int, numbers)))
        answer = from_plain(str(points(numbers, "Point", "or" if any_one else "and")))
        return Posed("points", points=numbers, any_one=any_one, answer=answer)

    def _place(self) -> Posed:
        plane, named = self._run.stage_plane, self._fact(self.text)
        if not (plane and plane.draws_columns) or self._run.view.stage():
            raise BadInput("A place can be asked for only on a plot of the data's own columns.")
        values = np.asarray(named[1].value if named else read_numbers(self.text, several=True))
        if values.dtype.kind == "U" or values.shape[-1:] != (2,) or not np.isfinite(values).all():
            raise BadInput(f"A place has two coordinates, and {excerpt(self.text)} does not.")
        places = values.reshape(-1, 2).astype(float).tolist()
        spans = np.ptp(plane.window, axis=1).tolist()
        reach = [self._margin(span) if self.within else REACH * span for span in spans]
        return Posed(
            "place", places=places, reach=reach, answer=[listed([*map(vec, places)], "or")]
        )

    def _goal(self) -> Posed:
        found = re.fullmatch(rf"(\{{.*\}})\s*({'|'.join(COMPARISONS)})(.+)", self.text.strip())
        if not (found and (named := self._fact(found[1]))):
            raise BadInput("A goal is a fact and its bound, as in {wrong} <= 2.")
        (_, values), bound = numbers_in(*named), read_numbers(found[3])[0]
        if len(values) > 1:
            raise BadInput(f"A goal is on one number, as in {{{named[0]}_1}}.")
        is_met = bool(COMPARISONS[found[2]](values[0], bound))
        if self.within:
            is_met |= abs(values[0] - bound) <= self._margin(bound)
        status = (
            f"{'Done' if is_met else 'So far'}: {named[0].replace('_', ' ')} = {num(values[0])}."
        )
        return Posed("goal", is_met=is_met, answer=[status])


def _matching(choices: Sequence[str], fact: Fact) -> list[int]:
    """Returns the choices that give the fact's value. A truth is yes or no, and of numbers that
    are all close enough, the closest is right."""
    said = [choice.strip(DECORATION).removesuffix(".").casefold() for choice in choices]
    if isinstance(fact.value, bool | np.bool_):
        wanted = ("yes", "true") if fact.value else ("no", "false")
        return [place for place, text in enumerate(said) if text in wanted]
    if isinstance(fact.value, str) or np.size(fact.value) > 1:
        word = fact.text.lstrip(GLYPHS).strip(DECORATION).removesuffix(".").casefold()
        return [place for place, text in enumerate(said) if text == word]
    exact, errors = np.ravel(fact.as_worked)[0].item(), {}
    for place, text in enumerate(said):
        with suppress(ValueError):
            if is_right(number := read_number(text), exact):
                errors[place] = abs(number - exact)
    return [place for place, error in errors.items() if error == min(errors.values())]
