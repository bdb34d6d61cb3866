"""The frames of training, and of choosing k."""

from collections import Counter

import numpy as np

from chalkstep.algorithms.naive_bayes import (
    CANDIDATES,
    Counted,
    Counts,
    Fitted,
    Normals,
    Read,
    Tested,
    Tried,
    divisor_for,
)
from chalkstep.inputs.dataset import excerpt
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import NEUTRAL, Dot, Mark
from chalkstep.vocabulary.questions import Quantity
from chalkstep.vocabulary.text import as_shown, count, listed, num, percent

from . import arithmetic, bars, slips
from .divisor import DIVISORS
from .setup import Setup, short

MOST_VALUES = 5
MOST_TO_AVERAGE = 6


def counted(setup: Setup, step: Counted) -> Frame:
    examples = count(int(step.model.sizes.sum()), "training example")
    sentence = (
        f"Training starts with each class's prior: its share of the {examples}, before any "
        "column is looked at."
    )
    return Frame(sentence, [arithmetic.priors(step.model, setup.problem.tags)])


def fitted(setup: Setup, step: Fitted) -> Frame:
    fit = step.model.columns[step.column]
    if isinstance(fit, Normals):
        return _curves(setup, step.column, fit)
    return _tallied(setup, step.column, fit, step.model.smoothing)


def _curves(setup: Setup, column: int, normals: Normals) -> Frame:
    (X, y), tags, name = setup.examples[0], setup.problem.tags, setup.problem.names[column]
    first, sizes = X[y == 0, column], np.bincount(y, minlength=len(tags))
    members, divisor = setup.parts[0][y == 0], setup.settings["divisor"]
    mean, variance = normals.means[0], normals.spreads[0]
    rows = [
        (tag, f"{sizes[c]:,}", num(normals.means[c]), num(normals.spreads[c]))
        for c, tag in enumerate(tags)
    ]

    def point(i: int) -> int:
        return setup.problem.number(members[i])

    working = [
        *arithmetic.mean_and_variance(tags[0], first, point, mean, variance, divisor),
        Table(["class", "n", "mean μ", "variance σ²"], rows),
    ]
    if divisor == "n-1" and (sizes == 1).any():
        working.append(Note("A class of one row has n − 1 = 0, so its variance is taken as 0."))
    if not normals.spreads.all():
        working.append(Note(f"A curve needs some width, so {num(normals.floor)} stands in for 0."))
    prompt = (
        f"For {tags[0]}, {name} is {', '.join(map(num, first[:MOST_TO_AVERAGE]))}. "
        f"What are its mean and its variance (dividing by {DIVISORS[divisor]})?"
    )
    shown = as_shown(first[:MOST_TO_AVERAGE])
    lost = len(shown) - divisor_for(len(shown), divisor)
    worked = [shown.mean(), shown.var(ddof=lost)] if len(shown) else []
    likely = slips.of_variance(len(first), mean, variance, divisor)
    question = Quantity(prompt, ["μ", "σ²"], [mean, variance], worked, slips=likely)
    sentence = (
        f"For a numeric column such as {short(name)}, Gaussian naive Bayes gives each class a "
        "normal curve, from the class's own mean and variance."
    )
    fewest = 2 if divisor == "n-1" else 1
    asks = fewest <= len(first) <= MOST_TO_AVERAGE
    return Frame(sentence, working, columns=[column], questions=[question] * asks)


def _tallied(setup: Setup, column: int, counts: Counts, k: float) -> Frame:
    name, tags = short(setup.problem.names[column]), setup.problem.tags
    codes = sorted(
        sorted(counts.seen, key=lambda code: -counts.counts[:, code].sum())[:MOST_VALUES]
    )
    below = counts.totals + k * len(counts.seen)
    rows = [
        [
            short(setup.category(column, code)),
            *(
                f"{n:,} → {num(n + k)}/{num(total)}"
                for n, total in zip(counts.counts[:, code], below, strict=True)
            ),
        ]
        for code in codes
    ]
    working: list[Block] = [Table([name, *tags], rows)]
    if len(counts.seen) > len(codes):
        working.append(
            Note(f"These are the commonest {len(codes)} of {len(counts.seen):,} values.")
        )
    else:
        working.append(Note("Conditional independence is assumed: each column is counted alone."))
    smoothed = f", once k = {num(k)} is added to every count" if k else ""
    sentence = (
        f"Count each value of {name} in each class. Its share of the class is its likelihood, "
        f"P(value | class){smoothed}."
    )
    return Frame(sentence, working, columns=[column])


def read(setup: Setup, step: Read) -> Frame:
    problem, bag, (messages, y) = setup.problem, step.model, setup.examples[0]
    words = Counter(word for message in messages[step.start : step.stop] for word in message)
    added = f"{count(words.total(), 'word')}"
    if step.stop - step.start == 1:
        row, tag = setup.parts[0][step.start], problem.tags[y[step.start]]
        title = excerpt(setup.text(problem.X[row, 0]), bars.LONGEST_TITLE - 2)
        sentence = (
            f"Message {problem.number(row)} is {tag}, so that class's bag of words gains {added}."
        )
    else:
        title = "The commonest words of these messages"
        sentence = (
            f"Training messages {step.start + 1:,} to {step.stop:,} are counted in the same way: "
            f"{added}."
        )
    sentence += f" The dictionary grows by {step.fresh:,}, to {len(bag.dictionary):,}."
    shown = [word for word, _ in words.most_common(bars.STAGE_ROWS)]
    if len(words) > len(shown) and step.stop - step.start == 1:
        title = f"{excerpt(title[1:-1], 22)} ({len(shown)} of {len(words):,} words)"
    heads = [
        (short(tag, 36 // len(problem.tags)), colour)
        for tag, colour in zip(problem.tags, problem.colours, strict=True)
    ]
    counts, lit = bag.words.counts[:, bag.codes(shown)], np.unique(y[step.start : step.stop])
    names = [short(word, bars.LONGEST_NAME) for word in shown]
    marks = bars.tallies(title, heads, names, counts, lit.tolist())
    rows = [
        (tag, f"{size:,}", f"{total:,}", f"{size:,}/{step.stop:,} = {num(size / step.stop)}")
        for tag, size, total in zip(problem.tags, bag.sizes, bag.words.totals, strict=True)
    ]
    working = [
        Table(
            ["class", "messages", "words in its bag", "prior"],
            rows,
            lit.tolist() if len(lit) == 1 else [],
        ),
        formula(
            r"\text{dictionary size } \left|V\right| = @ + @ = @",
            f"{len(bag.dictionary) - step.fresh:,}",
            f"{step.fresh:,}",
            f"{len(bag.dictionary):,}",
        ),
    ]
    return Frame(sentence, working, marks)


def tried(setup: Setup, step: Tried) -> Frame:
    size, wrong, k = len(setup.parts[1]), step.errors[-1], step.model.smoothing
    sentence = (
        f"With k = {num(k)}, the model gets {wrong:,} of the "
        f"{count(size, f'validation {setup.noun}')} wrong. None of them was counted in training."
    )
    rate = formula(
        r"\text{validation error} = \frac{@}{@} = @",
        f"{wrong:,}",
        f"{size:,}",
        percent(wrong / size),
    )
    sizes = listed(
        [
            f"{len(part):,} {use}"
            for part, use in zip(
                setup.parts, ("for training", "for validation", "for the test"), strict=True
            )
        ]
    )
    over = {"validation": [Dot([np.log10(k), wrong])]}
    return Frame(
        sentence,
        [rate, Note(f"Rows: {sizes}.")],
        _errors(setup, step.errors),
        over,
        focus=setup.places(setup.parts[1]),
    )


def tested(setup: Setup, step: Tested) -> Frame:
    size, tags, k = len(setup.parts[2]), setup.problem.tags, step.model.smoothing
    wrong = size - int(np.trace(step.matrix))
    best = (
        "is the smallest that does best" if step.errors.count(min(step.errors)) > 1 else "does best"
    )
    sentence = (
        f"k = {num(k)} {best} in validation. Only now are the test rows used, once: "
        f"{wrong:,} wrong of {size:,}, or {percent(wrong / size)}."
    )
    rows = [
        [f"true {tag}", *(f"{n:,}" for n in row)]
        for tag, row in zip(tags, step.matrix, strict=True)
    ]
    matrix = Table(["test rows", *(f"predicted {tag}" for tag in tags)], rows)
    over = {"validation": [Dot([np.log10(k), min(step.errors)])]}
    return Frame(
        sentence, [matrix], _errors(setup, step.errors), over, focus=setup.places(setup.parts[2])
    )


def _errors(setup: Setup, errors: tuple[int, ...]) -> list[Mark]:
    if not setup.is_text:
        return []
    names, head = [f"k = {num(k)}" for k in CANDIDATES], f"wrong, of {len(setup.parts[1]):,}"
    return bars.tallies(
        "Errors on the validation messages", [(head, NEUTRAL)], names, np.array([errors]), [0]
    )
