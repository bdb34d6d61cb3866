"""Which model answers a case, what it says, and the working behind that."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from chalkstep.algorithms import knn, naive_bayes
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree import id3
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.evaluation.metrics import consensus, reaches
from chalkstep.algorithms.gradient_descent.losses import sigmoid
from chalkstep.algorithms.neural_network import backpropagation
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.algorithms.preparation.examples import MADE_UP
from chalkstep.algorithms.svm.smo import Machine
from chalkstep.contract.predicting import Explanation
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.sums import all_terms, gathered_products, repeated, sum_of_products
from chalkstep.vocabulary.text import apart, count, factor, from_log, num, vec

from ..decision_tree.wording import Wording
from ..ensemble.prediction import leaves_for, member_by_member
from ..naive_bayes.products import MOST_CLUES, is_beyond_a_calculator
from ..naive_bayes.setup import short
from .classifiers import Filter, Layers, Machines, Separator, Weights
from .matrix_working import numbers
from .trainer import Fitted

MOST_TERMS, MOST_LINES = 4, 9


def explained(
    fitted: Fitted, point: Array, problem: Problem, threshold: float | None = None, lead: str = ""
) -> Explanation:
    """A `threshold` sets the positive class against all the others."""
    answer = fitted.predict(point[None])[0]
    said = problem.tags[answer] if fitted.classes else num(answer)
    working = list(Reasons(fitted, point, problem).blocks())
    if (threshold := fitted.threshold if threshold is None else threshold) is not None:
        p, tag = fitted.confidences(point[None])[0, fitted.positive], problem.tags[fitted.positive]
        other = problem.tags[1 - fitted.positive] if fitted.classes == 2 else f"not {tag}"
        said, side = (tag, "reaches") if reaches(p, threshold) else (other, "is under")
        shown, bar = apart(p, threshold)
        working.append(Note(f"For {tag}, p = {shown}, which {side} the threshold of {bar}."))
    drawn, total = len(fitted.rows), len(problem.points)
    is_all = np.array_equal(fitted.rows, np.arange(total))
    rows = f"all {count(total, 'row')}" if is_all else count(drawn, "training row")
    verdict = Note(f"{lead}{': ' * bool(lead)}{fitted.title}, fitted to {rows}, says {said}.")
    return Explanation([verdict, *working], colour=_colour(problem, answer))


def polled(models: Sequence[Fitted], point: Array, problem: Problem) -> Explanation:
    """The consensus of models that were fitted to resamples."""
    answers = np.array([model.predict(point[None]) for model in models])
    answer, whose = consensus(answers, len(problem.classes))[0], f"{len(models)} models"
    if not problem.classes:
        mean = numbers(r"\hat{y} = \frac{@}{@} = @", answers.sum(), len(models), answer)
        return Explanation([Note(f"The {whose} say {vec(answers.ravel())}. Their mean is:"), mean])
    votes = np.bincount(answers.ravel(), minlength=len(problem.classes))
    table = Table(["class", "votes"], list(zip(problem.tags, map(str, votes), strict=True)))
    verdict = Note(f"The vote of the {whose} says {problem.tags[answer]}.")
    return Explanation([verdict, table], colour=_colour(problem, answer))


def _colour(problem: Problem, answer: int) -> int | None:
    return problem.colours[answer] if problem.classes else None


@dataclass
class Reasons:
    fitted: Fitted
    point: Array
    problem: Problem

    @cached_property
    def x(self) -> Array:
        return np.asarray(self.fitted.encoding(self.point[None])[0])

    @cached_property
    def tags(self) -> list[str]:
        """In the model's own order."""
        return [self.problem.tags[c] for c in self.fitted.seen] if self.fitted.classes else []

    def blocks(self) -> Iterator[Block]:
        if len(self.tags) == 1:
            yield Note("Its training rows are all of that class.")
            return
        encoding = self.fitted.encoding
        if encoding.standardises or any(words is not None for words in encoding.words):
            how = "Standardised" if encoding.standardises else "Encoded"
            yield Note(f"{how}, the case is {vec(self.x, MOST_LINES)}.")
        match model := self.fitted.model:
            case knn.Neighbours():
                yield from self._neighbours(model)
            case id3.Node():
                yield from self._path(model)
            case Ensemble():
                wording = Wording(self.problem, "gini", {})
                yield from member_by_member(model, leaves_for(model, self.x), wording, self.tags)
            case naive_bayes.Model():
                scores = model.scores(self.x[None])[0]
                yield from self._multiplied(model, self.x, self.problem.names, scores) or [
                    self._by_class({"prior": model.priors, "ln (prior × likelihood)": scores})
                ]
            case Filter():
                yield from self._words(model.bag)
            case Machines():
                yield from self._machines(model)
            case Separator():
                yield from self._linear(np.atleast_2d(model.line.w), model.line.b.ravel(), self.x)
            case Weights():
                theta = model.theta.reshape(-1, len(model.basis.powers) + 1)
                features = zero_if_tiny(model.basis.features(self.x[None])[0], 1)
                yield from self._linear(theta[:, 1:], theta[:, 0], features)
            case Layers():
                hidden = backpropagation.outputs_of(model.network, model.theta, self.x[:, None])[-2]
                b, W = model.network.layers(model.theta)[-1]
                yield Note(f"The last hidden layer gives {vec(hidden.ravel())}.")
                yield from self._linear(W, b.ravel(), hidden.ravel())

    def _by_class(self, columns: dict[str, Array]) -> Table:
        if self.fitted.gives_probabilities:
            columns = columns | {"probability": self.fitted.model.probabilities(self.x[None])[0]}
        rows = zip(self.tags, *(map(num, column) for column in columns.values()), strict=True)
        answer = self.fitted.seen == self.fitted.predict(self.point[None])[0]
        bars = columns.get("probability", np.zeros(0)).tolist()
        return Table(["class", *columns], list(rows), np.flatnonzero(answer).tolist(), bars)

    def _multiplied(
        self, model: naive_bayes.Model, case: Iterable[Any], names: Sequence[str], scores: Array
    ) -> list[Block]:
        """Naive Bayes as products; nothing if they are too long or too small for a calculator."""
        if len(names) > MOST_CLUES or naive_bayes.all_zero(scores):
            return []
        rows, logs = [["prior", *map(num, model.priors)]], [scores]
        for place, (name, value) in enumerate(zip(names, case, strict=True)):
            fit, x = model.distribution_for(place, value)
            cells = ["skipped"] * len(scores)
            if fit.knows(x)[0]:
                logs.append(fit.log_likelihoods(x, model.smoothing)[0])
                cells = [f"× {from_log(log)}" for log in logs[-1]]
            rows.append([short(name), *cells])
        if is_beyond_a_calculator(logs):
            return []
        rows.append(["product", *map(from_log, scores)])
        return [
            self._by_class({}),
            Note("Each is the class's share of the products of prior and likelihoods:"),
            Table(["", *self.tags], rows, [len(rows) - 1]),
        ]

    def _words(self, bag: naive_bayes.Bag) -> Iterator[Block]:
        words = self.x[0]
        scores = bag.scores([words])[0]
        if products := self._multiplied(bag, words, words, scores):
            yield from products
            return
        yield self._by_class({"prior": bag.priors, "ln (prior × likelihood)": scores})
        if naive_bayes.all_zero(scores):
            yield Note("Every class gets zero, so the priors decide.")
        known = [word for word, code in zip(words, bag.codes(words), strict=True) if code >= 0]
        shown = known[:MOST_LINES]
        evidence = bag.words.log_likelihoods(bag.codes(shown), bag.smoothing)
        if shown:
            rows = [
                [short(word), *map(num, row)] for word, row in zip(shown, evidence, strict=True)
            ]
            yield Table(["ln P(word | class)", *self.tags], rows)
        if len(known) > len(shown):
            yield Note(f"These are the first {len(shown)} of the {len(known):,} words that count.")
        if unseen := len(words) - len(known):
            yield Note(f"Skipped: {count(unseen, 'word')} that training never saw.")

    def _neighbours(self, model: knn.Neighbours) -> Iterator[Block]:
        places, distances = (found[0] for found in model.nearest(self.x[None], model.k))
        y = model.y[places]
        if self.tags:
            votes = np.bincount(y, minlength=len(self.tags))
            yield self._by_class({"votes": votes})
            if (votes == votes.max()).sum() > 1:
                yield Note("Of the classes that tie, the first among the neighbours wins.")
        else:
            terms = y if len(y) <= MOST_LINES else [zero_if_tiny(y.sum(), abs(y).sum()).item()]
            template = rf"\hat{{y}} = \frac{{{repeated('@', len(terms))}}}{{@}} = @"
            answer = model.predict(self.x[None])[0]
            yield formula(template, *map(factor, terms), num(len(y)), num(answer))
        rows = [
            [
                self._point(row),
                self.tags[label] if self.tags else num(label),
                num(distance),
            ]
            for row, label, distance in zip(self.fitted.rows[places], y, distances, strict=True)
        ]
        yield Table(["point", "class" if self.tags else "y", "distance"], rows[:MOST_LINES])
        if len(rows) > MOST_LINES:
            yield Note(f"These are the nearest {MOST_LINES} of the {len(rows)}.")

    def _path(self, node: id3.Node) -> Iterator[Block]:
        turns = []
        while test := node.test:
            name, words = self.problem.names[test.feature], self.problem.words[test.feature]
            value = self.x[test.feature]
            if (branch := test.branches(self.x[[test.feature]])[0]) < 0:
                turns.append(f"no branch for its {name}")
                break
            if words:
                turns.append(f"{name} = {words[int(value)]}")
            else:
                shown, bar = apart(value, test.values[0])
                turns.append(f"{name} = {shown} {'≤>'[branch]} {bar}")
            node = node.children[branch]
        yield Note(f"From the root: {'; '.join(turns) or 'it is a leaf'}.")
        if not len(node.rows):
            yield Note("No training row came this way, so the node above answers.")
        elif self.tags:
            yield self._by_class({"rows there": node.counts})
        else:
            yield Note(f"The mean y of the {count(len(node.rows), 'row')} there is the answer.")

    def _machines(self, model: Machines) -> Iterator[Block]:
        f = model.svm.scores(self.x[None])
        if len(self.tags) > 2:
            yield Note("There is a machine for each pair of classes, and each has one vote.")
            yield self._by_class({"votes": model.svm.tally(f)[0]})
            return
        score, b = f.item(), model.svm.machines[0].b
        total = zero_if_tiny(score - b, abs(b)).item()
        template = r"f = \sum_{i} \alpha_i y_i K(x_i, x) + b = @ + @ = @"
        yield formula(template, num(total), factor(b), num(score))
        yield self._support(model.svm.machines[0])
        yield Note(f"A score above 0 means {self.tags[1]}.")

    def _support(self, machine: Machine) -> Block:
        support = np.flatnonzero(machine.weights)

        def row(n: int) -> list[str]:
            weight, place = machine.weights[support[n]], machine.problem.rows[support[n]]
            K = machine.problem.kernel(machine.problem.X[[place]], self.x[None]).item()
            return [self._point(self.fitted.rows[place]), num(weight), num(K), num(weight * K)]

        return all_terms(len(support), ["point", "α y", "K", "term"], row, "support vectors")

    def _point(self, row: int) -> str:
        return "a copy" if row == MADE_UP else str(self.problem.number(row))

    def _linear(self, W: Array, b: Array, x: Array) -> Iterator[Block]:
        """The score that wins, term by term, and what follows from it."""
        scores = zero_if_tiny(W @ x + b, abs(W) @ abs(x) + abs(b))
        best = int(scores.argmax())
        template, values = sum_of_products(W[best], x, b[best])
        name = "z" if self.tags else r"\hat{y}"
        yield formula(rf"{name} = w \cdot x + b = {template} = @", *values, num(scores[best]))
        yield from gathered_products(W[best], x)
        if len(scores) > 1:
            yield self._by_class({"z": scores})
        elif self.fitted.gives_probabilities:
            z = scores[0]
            yield formula(r"P(@) = \sigma(@) = @", self.tags[1], num(z), num(sigmoid(scores)[0]))
        elif self.tags:
            yield Note(f"A score above 0 means {self.tags[1]}.")
