"""One prediction worked out: a machine's kernel sum, or all the machines' votes or scores."""

import numpy as np

from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.svm.kernels import LINEAR
from chalkstep.algorithms.svm.machine import Machine
from chalkstep.algorithms.svm.multiclass import SvmClassifier
from chalkstep.contract import Explanation
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.vocabulary.blocks import Block, Note, Table, formula
from chalkstep.vocabulary.marks import Mark, Spokes
from chalkstep.vocabulary.sums import all_terms, gathered_products, sum_of_products
from chalkstep.vocabulary.text import factor, listed, num

from .rules import PLAIN, SCORE
from .wording import kernel_between, point_of, settled, side_of, versus

MOST_TERMS = 4


def by_machine(problem: Problem, plane: Plane | None, machine: Machine, x: Array) -> Explanation:
    binary, classes = machine.problem, len(problem.classes)
    f = float(SvmClassifier((machine,), classes).scores(x[None])[0, 0])
    answer, name = binary.plus if f > 0 else binary.minus, side_of(problem, binary, f)
    subject = "the prediction is" if classes == 2 else "this SVM says"
    verdict = f"That is {'above' if f > 0 else 'not above'} zero, so {subject} {name}."
    colour = None if answer is None else problem.colours[answer]
    if binary.kernel is not LINEAR:
        template = r"f(x) = \sum_{i} \alpha_i\,y_i\,K(x_i, x) + b = @ + @ = @"
        total = formula(template, num(settled(f - machine.b)), factor(machine.b), num(f))
        terms, marks = _kernel_terms(problem, plane, machine, x, f)
        return Explanation([total, Note(verdict), *terms], marks, colour)
    total = PLAIN.worked(SCORE, num(f), terms=sum_of_products(machine.w, x, machine.b))
    working = [total, Note(verdict), *gathered_products(machine.w, x, problem.names)]
    if norm := float(np.linalg.norm(machine.w)):
        template = r"\text{signed distance} = f(x) / \|w\| = @ / @ = @"
        working.append(formula(template, num(f), num(norm), num(f / norm)))
    return Explanation(working, [], colour)


def _kernel_terms(
    problem: Problem, plane: Plane | None, machine: Machine, x: Array, f: float
) -> tuple[list[Block], list[Mark]]:
    """Returns a table of the largest terms of f(x), and spokes to their support vectors."""
    binary, support = machine.problem, machine.support
    K = kernel_between(binary, x[None], binary.X[binary.rows[support]])[0]
    terms = machine.weights[support] * K
    total, order = f - machine.b, np.argsort(-abs(terms), kind="stable")
    shown, rest = order[:MOST_TERMS], order[MOST_TERMS:]

    def row(place: int) -> list[str]:
        s = order[place]
        numbers = machine.weights[support[s]], K[s], terms[s]
        return [point_of(problem, binary, support[s], ""), *map(num, numbers)]

    head, rows = ["point", "αᵢ yᵢ", "K(xᵢ, x)", "product"], [row(n) for n in range(len(shown))]
    places = problem.train[binary.rows[support[shown]]]
    marks: list[Mark] = [Spokes(plane.place(x), places)] if plane else []
    if not len(rest):
        return [Table(head, rows)], marks
    table = Table(head, [*rows, ["the others", "", "", num(settled(total - terms[shown].sum()))]])
    return [table, all_terms(len(order), head, row, "terms of f(x)", excerpt=table)], marks


def by_all_machines(problem: Problem, classifier: SvmClassifier, x: Array) -> Explanation:
    scores, tags = classifier.scores(x[None]), problem.tags
    tally = classifier.tally(scores)[0]
    winner = int(tally.argmax())
    results = list(zip(classifier.machines, scores[0], strict=True))
    rows = [[versus(problem, machine.problem), num(f)] for machine, f in results]
    if classifier.votes:
        votes = [side_of(problem, machine.problem, f) for machine, f in results]
        rows = [[*row, vote] for row, vote in zip(rows, votes, strict=True)]
        lit = [place for place, vote in enumerate(votes) if vote == tags[winner]]
        table = Table(["SVM", "f(x)", "vote"], rows, lit)
        verdict = f"{tags[winner]} wins, with {num(tally[winner])} of {len(votes)} votes."
    else:
        table = Table(["SVM", "f(x)"], rows, [winner])
        verdict = f"{tags[winner]} has the highest score."
    tied = [tags[c] for c in np.flatnonzero(tally == tally[winner])]
    if len(tied) > 1:
        verdict = f"{listed(tied)} tie. A tie goes to the class that sorts first: {tags[winner]}."
    return Explanation([Note(verdict), table], [], problem.colours[winner])
