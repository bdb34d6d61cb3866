"""The formulas and tables that work out a node's impurity and a split's gain."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.decision_tree.splitting import Candidate, chi_squared
from chalkstep.preparing.plane import HAND_SIZED
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, Table, formula
from chalkstep.vocabulary.sums import MOST_TERMS, all_terms, repeated
from chalkstep.vocabulary.text import count, fixed, listed, num

from .wording import Wording

# Rows can be found by their numbers, which points do not show.
MOST_LISTED = {"row": 24, "point": 12}
MOST_BRANCHES = 6
MOST_TRIALS_LISTED = 8


@dataclass(frozen=True)
class Arithmetic:
    wording: Wording

    def impurity(self, node: Node) -> list[Block]:
        w = self.wording
        total, result = str(len(node.rows)), w.amount(node.impurity)
        counts = [str(number) for number in node.counts if number]
        match w.criterion:
            case "variance":
                template = r"V = \frac{1}{n} \sum_{i} (y_i - \bar{y})^2 = \frac{@}{@} = @"
                squares = num(node.impurity * len(node.rows))
                return [formula(template, squares, total, result), self._squares(node)]
            case "gini":
                terms = repeated(r"\left(\frac{@}{@}\right)^2", len(counts), " - ")
                shares = [text for number in counts for text in (number, total)]
                return [formula(rf"G = 1 - \sum_{{c}} p_c^2 = 1 - {terms} = @", *shares, result)]
            case "error":
                template = r"E = 1 - \max_c p_c = 1 - \frac{@}{@} = @"
                return [formula(template, str(node.counts.max()), total, result)]
        terms = repeated(r"\frac{@}{@} \, \log_2 \frac{@}{@}", len(counts), " - ")
        twice = [text for number in counts for text in (number, total) * 2]
        return [formula(rf"H = -\sum_{{c}} p_c \, \log_2 p_c = -{terms} = @", *twice, result)]

    def _squares(self, node: Node) -> AllTerms:
        problem = self.wording.problem

        def row(n: int) -> list[str]:
            i = node.rows[n]
            gap = problem.y[i] - node.answer
            return [str(problem.number(i)), num(problem.y[i]), num(gap), num(gap**2)]

        return all_terms(len(node.rows), [self.wording.noun, "y", "y − ȳ", "(y − ȳ)²"], row)

    def branches(self, node: Node, candidate: Candidate) -> Block:
        """Which rows go down each branch, and how mixed they are."""
        w, test, problem = self.wording, candidate.test, self.wording.problem
        taken = test.branches(problem.X[node.rows, test.feature])

        def row(branch: int) -> list[str]:
            members = node.rows[taken == branch]
            which = count(len(members), w.noun)
            if len(node.rows) <= MOST_LISTED[w.noun]:
                numbers = ", ".join(str(problem.number(i)) for i in members)
                which = f"{w.noun}{'s' * (len(members) > 1)} {numbers}" if numbers else "none"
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
        terms, values = rf"\sum_{{b}} \frac{{n_b}}{{n}} {w.symbol}_b", list[str]()
        if candidate.test.width <= MOST_BRANCHES:
            filled = np.flatnonzero(candidate.sizes)
            terms = repeated(r"\frac{@}{@} \cdot @", len(filled))
            for b in filled:
                values += [str(candidate.sizes[b]), total, w.amount(candidate.impurities[b])]
        blocks: list[Block] = [
            formula(rf"\text{{weighted {w.measure}}} = {terms} = @", *values, after),
            formula(rf"\text{{{w.decrease}}} = @ - @ = @", before, after, gain),
        ]
        if w.criterion == "gain_ratio":
            template = (
                r"\text{gain ratio} = \frac{\text{information gain}}{\text{split information}} "
                r"= \frac{@}{@} = @"
            )
            blocks.append(
                formula(template, gain, fixed(candidate.split_information), fixed(candidate.score))
            )
        return blocks

    def average_gain(self, candidates: Sequence[Candidate]) -> Block:
        gains = [fixed(one.gain) for one in candidates]
        total = sum(one.gain for one in candidates)
        terms = gains if len(gains) <= MOST_TERMS else [fixed(total)]
        template = rf"\text{{average gain}} = \frac{{{repeated('@', len(terms))}}}{{@}} = @"
        return formula(template, *terms, str(len(gains)), fixed(total / len(gains)))

    def alternatives(self, candidate: Candidate, tied: Array) -> list[Block]:
        """The other thresholds, or other words, that the attribute offered."""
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
        tied = np.flatnonzero(node.counts == node.counts.max(initial=1))
        if len(tied) < 2:
            return []
        classes = listed([self.wording.problem.tags[c] for c in tied])
        return [Note(f"{classes} tie, so the class that comes first in the data wins.")]

    def chance(self, chosen: Candidate) -> list[Block]:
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
