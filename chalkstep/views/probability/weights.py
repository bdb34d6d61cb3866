"""Checks the lists of numbers that are typed or dragged, and tells how they are normalised."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from chalkstep.algorithms.core.settings import write_number
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.core.typed import join_list
from chalkstep.algorithms.probability.weights import Normalised, Weighed, sums_to_one
from chalkstep.contract import Fact, Facts, ask, facts_from, unexported
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.entries import Entry, EntryList
from chalkstep.settings.sliders import Stops
from chalkstep.vocabulary.blocks import Block, Formula, Note, Offer, formula
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.sums import repeated
from chalkstep.vocabulary.text import apart, as_shown, count, num

from .topic import TopicSettings

# Each outcome has a colour of its own.
FEWEST_OUTCOMES, MOST_OUTCOMES = 2, 6


def setting_to(label: str, name: str, values: Iterable[float]) -> Offer:
    return Offer(label, {name: ",".join(map(write_number, values))})


def numbers_of(
    settings: TopicSettings, name: str, fewest: int = FEWEST_OUTCOMES, most: int = MOST_OUTCOMES
) -> Array:
    """Returns the numbers in a setting that is a list, or refuses too few or too many."""
    values = getattr(settings, name)
    if not fewest <= len(values) <= most:
        wanted = count(most, "number") if fewest == most else f"{fewest} to {most} numbers"
        raise Refusal(
            f"This topic needs {wanted} for “{name}”, not {len(values):,}.",
            setting_to("Use the example's", name, settings.defaults[name]),
        )
    return np.array(values, float)


def check_weights(weights: Array, name: str) -> None:
    """Refuses weights that cannot become probabilities by being divided by their sum."""
    equal = setting_to("Make them all equal", name, np.ones(weights.size))
    if (weights < 0).any():
        clipped = setting_to("Set the negative ones to 0", name, np.maximum(weights, 0).flat)
        raise Refusal(
            f"A probability cannot be negative, and “{name}” holds {num(weights.min())}.",
            clipped if (weights > 0).any() else equal,
        )
    if not weights.any():
        raise Refusal(f"Every number in “{name}” is 0, but some outcome has to happen.", equal)


def total_text(total: float) -> str:
    """Writes a sum, with enough digits that one which just misses 1 does not read as 1."""
    return num(total) if sums_to_one(np.array(total)) else apart(total, 1)[0]


def added(subject: str, terms: Sequence[float] | Array, total: float) -> Formula:
    template = f"{subject} = {repeated('@', len(terms))} = @"
    return formula(template, *map(num, terms), total_text(total))


def facts_of(step: Weighed | Normalised) -> Facts:
    first = Fact(step.model.flat[0], ["probability"])
    return facts_from(values=step.model, total=step.total) | unexported(first=first)


def normalising_sentence(step: Normalised, what: str) -> str:
    return f"{what} sum to {total_text(step.total)}, not 1. Divide each by that sum."


def normalising_formula(step: Normalised) -> Formula:
    weight, share = step.weights.flat[0], step.model.flat[0]
    values = num(weight), total_text(step.total), num(share)
    return formula(r"\text{the first: } \frac{@}{@} = @", *values)


def normalising_question(step: Normalised) -> Quantity:
    prompt = (
        f"The weights sum to {total_text(step.total)}, and the first is "
        f"{num(step.weights.flat[0])}. What probability does it stand for?"
    )
    worked = as_shown(step.weights.flat[0]) / as_shown(step.total)
    return ask(prompt, facts_of(step)["first"], worked=[worked])


def normalising_note(weights: Array, what: str) -> Iterator[Block]:
    if not sums_to_one(weights):
        yield Note(f"{what} sum to {total_text(weights.sum())}, so a step divides each by that.")


def outcomes_list(
    name: str, labels: Sequence[str], stops: Stops, lists: Mapping[str, Array], new: float
) -> EntryList:
    """Returns the entries of one of `lists`, which gain and lose an outcome together."""
    values = lists[name].tolist()
    longer = {other: join_list([*numbers, new]) for other, numbers in lists.items()}
    shorter = {other: join_list(numbers[:-1]) for other, numbers in lists.items()}
    return EntryList(
        name,
        [Entry(label, value, stops) for label, value in zip(labels, values, strict=True)],
        lengths=(FEWEST_OUTCOMES, MOST_OUTCOMES),
        longer=longer if len(values) < MOST_OUTCOMES else None,
        shorter=shorter if len(values) > FEWEST_OUTCOMES else None,
    )
