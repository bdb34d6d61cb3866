"""The formulas and tables that work out a node's impurity and a split's gain."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.decision_tree.splitting import Candidate, chi_squared
from chalkstep.models.trees.ties import COMES_FIRST, tied_classes
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, Table, formula
from chalkstep.vocabulary.notation import Terms
from chalkstep.vocabulary.sums import MOST_TERMS, all_terms, repeated
from chalkstep.vocabulary.text import count, fixed, listed, num

from .rules import ENTROPY, ERROR_RATE, GAIN, GAIN_RATIO, GINI, REMAINDER, VARIANCE
from .wording import Wording

# A table shows its rows' numbers and the plane does not, so more rows are listed than points.
MOST_LISTED = {"row": 24, "point": 12}
MOST_BRANCHES = 6
MOST_TRIALS_LISTED = 8


@dataclass(frozen=True)
class Arithmetic:
    wording: Wording

    def impurity(self, node: Node) -> list[Block]:
        w, worked = self.wording, self.wording.notation.worked
        n, result = str(len(node.rows)), w.amount(node.impurity)
        shares = [(str(number), n) for number in node.counts if number]
        match w.criterion:
            case "variance":
                squares = num(node.impurity * len(node.rows))
                return [worked(VARIANCE, result, squares=squares, n=n), self._squares(node)]
            case "error":
                return [worked(ERROR_RATE, result, most=str(node.counts.max()), n=n)]
            case "gini":
                template = repeated(r"\left(\frac{@}{@}\right)^2", len(shares), " - ")
                terms = Terms(template, [text for share in shares for text in share])
                return [worked(GINI, result, terms=terms)]
        template = repeated(r"\frac{@}{@} \, \log_2 \frac{@}{@}", len(shares), " - ")
        terms = Terms(template, [text for share in shares for text in (*share, *share)])
        return [worked(ENTROPY, result, terms=terms)]

    def _squares(self, node: Node) -> AllTerms:
        problem = self.wording.problem

        def row(n: int) -> list[str]:
            i = node.rows[n]
            gap = problem.y[i] - node.answer
            return [problem.point(i, ""), num(problem.y[i]), num(gap), num(gap**2)]

        return all_terms(len(node.rows), [self.wording.noun, "y", "y − ȳ", "(y − ȳ)²"], row)

    def branches(self, node: Node, candidate: Candidate) -> Block:
        """Returns a table of the rows that go down each branch, and how mixed they are."""
        w, test, problem = self.wording, candidate.test, self.wording.problem
        taken = test.branches(problem.X[node.rows, test.feature])

        def row(branch: int) -> list[str]:
            members = node.rows[taken == branch]
            which = count(len(members), w.noun)
            if len(node.rows) <= MOST_LISTED[w.noun]:
                numbers = ", ".join(str(problem.number(i)) for i in members)
                noun = f"{w.noun}s" if len(members) > 1 else w.noun
                which = f"{noun} {numbers}" if numbers else "none"
            if problem.classes:
                mix = [num(number) for number in candidate.sums[branch]]
            else:
                mix = [num(problem.y[members].mean()) if len(members) else "–"]
            return [w.edge(test, branch), which, *mix, w.amount(candidate.impurities[branch])]

        head = [w.title(test), "holds", *(problem.tags or ["mean"]), w.measure]
        if test.width > MOST_BRANCHES:
            return all_terms(test.width, head, row, "branches")
        return Table(head, [*map(row, range(test.width))])

    def gain(self, node: Node, candidate: Candidate) -> list[Block]:
        w, total = self.wording, str(len(node.rows))
        before, after, gain = w.fall(node, candidate)
        terms, values = REMAINDER.right, list[str]()
        if candidate.test.width <= MOST_BRANCHES:
            filled = np.flatnonzero(candidate.sizes)
            terms = repeated(r"\frac{@}{@} \cdot @", len(filled))
            for b in filled:
                values += [str(candidate.sizes[b]), total, w.amount(candidate.impurities[b])]
        blocks: list[Block] = [
            w.notation.formula(f"{REMAINDER.left} {terms} = @", *values, after),
            w.notation.formula(f"{GAIN.left} @ - @ = @", before, after, gain),
        ]
        if w.criterion == "gain_ratio":
            ratio, divisor = fixed(candidate.score), fixed(candidate.split_information)
            blocks.append(w.notation.worked(GAIN_RATIO, ratio, gain=gain, divisor=divisor))
        return blocks

    def average_gain(self, candidates: Sequence[Candidate]) -> Block:
        gains = [fixed(one.gain) for one in candidates]
        total = sum(one.gain for one in candidates)
        terms = gains if len(gains) <= MOST_TERMS else [fixed(total)]
        template = rf"\text{{average gain}} = \frac{{{repeated('@', len(terms))}}}{{@}} = @"
        return formula(template, *terms, str(len(gains)), fixed(total / len(gains)))

    def alternatives(self, candidate: Candidate, tied: Array) -> list[Block]:
        """Returns a note on the other thresholds or words that the attribute offered."""
        w, test, tried = self.wording, candidate.test, candidate.tried
        if len(tried) < 2:
            return []
        is_number = test.kind == "threshold"
        text = f"The best of {count(len(tried), 'threshold' if is_number else 'value')}"
        if len(tried) <= MOST_TRIALS_LISTED and len(w.problem.X) <= HAND_SIZED:
            names = [num(t) if is_number else w.value(test.feature, t) for t in tried]
            gains = zip(names, candidate.tried_gains, strict=True)
            text += ": " + ", ".join(f"{name} gains {w.amount(gain)}" for name, gain in gains)
        if len(tied) > 1:
            text += f". {len(tied)} tie, and the {'lowest' if is_number else 'first'} wins"
        return [Note(f"{text}.")]

    def majority_tie(self, node: Node) -> list[Block]:
        if not (tied := tied_classes(node)):
            return []
        classes = listed([self.wording.problem.tags[c] for c in tied])
        return [Note(f"{classes} tie, so the class that {COMES_FIRST} wins.")]

    def chance(self, chosen: Candidate) -> list[Block]:
        """Returns the working of the χ² test."""
        w, observed = self.wording, chosen.sums
        statistic, freedom, p = chi_squared(observed)
        by_branch, by_class = observed.sum(axis=1), observed.sum(axis=0)
        branches, classes = np.flatnonzero(by_branch), np.flatnonzero(by_class)

        def row(n: int) -> list[str]:
            b, c = branches[n // len(classes)], classes[n % len(classes)]
            expected = by_branch[b] * by_class[c] / observed.sum()
            numbers = observed[b, c], expected, (observed[b, c] - expected) ** 2 / expected
            return [w.condition(chosen.test, b), w.problem.tags[c], *map(num, numbers)]

        template = (
            r"\chi^2 = \sum_{b,c} \frac{(O_{bc} - E_{bc})^2}{E_{bc}} = @, "
            r"\quad \text{df} = @, \quad p = @"
        )
        head = ["branch", "class", "O", "E", "(O − E)² / E"]
        return [
            formula(template, fixed(statistic), str(freedom), fixed(p)),
            all_terms(len(branches) * len(classes), head, row, "terms of χ²"),
        ]
