"""AdaBoost, step by step."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.ensemble import methods
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import Finished, Reweighted, Started, Tested, Weighed
from chalkstep.contract import ask, tells
from chalkstep.models.trees.ties import COMES_FIRST
from chalkstep.vocabulary.blocks import Block, Note, Value, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Mark, Rings
from chalkstep.vocabulary.notation import filled_in
from chalkstep.vocabulary.prose import FromPoint, say
from chalkstep.vocabulary.questions import Quantity, Question, Slip
from chalkstep.vocabulary.sums import all_terms, gathered, repeated, terms_shown
from chalkstep.vocabulary.text import as_shown, count, in_full, num, percent

from .display import ByRow
from .facts import entry_of
from .method import MethodSteps
from .picture import MOST_LABELLED
from .rules import REWEIGHTING, alpha_rule
from .ties import Ties
from .wording import MOST_NAMED


class AdaBoostSteps(MethodSteps):
    def by_row(self, step: Step[Ensemble]) -> ByRow:
        if isinstance(step, Tested | Weighed):
            return {"weight": step.weights}
        return {} if isinstance(step, Finished) else {"weight": np.full(self.n, 1 / self.n)}

    def _weight_labels(self, w: Array) -> list[Mark]:
        return self.display.labels(f"{weight:.3f}" for weight in w)

    def _roles(self, w: Array) -> list[Role]:
        return self.display.roles(f"weight {num(weight)}" for weight in w)

    def _mistakes(self, step: Tested) -> list[Mark]:
        rows, role = self.problem.train[step.is_wrong], f"{self.kind} {step.round} gets it wrong"
        return [*self.display.marks_of(step.member.tree), Rings(rows, "change", role)]

    @tells
    def started(self, step: Started) -> Frame:
        w = np.full(self.n, 1 / self.n)
        weak = "stumps, which are trees of one question" if self.kind == "stump" else "trees"
        sentence = (
            f"AdaBoost adds up weak learners: {weak}. Each {self.noun} has a weight, which says "
            "how much a mistake on it counts. At first they are equal."
        )
        working = [formula(r"w_i = \frac{1}{n} = \frac{1}{@} = @", str(self.n), num(w[0]))]
        return Frame(
            sentence,
            working,
            self._weight_labels(w),
            self.display.panels_of_data(step.model),
            roles=self._roles(w),
        )

    @tells
    def tested(self, step: Tested) -> Frame:
        tree, wrong = step.member.tree, self.facts(step)["mistakes"].value
        told = f"{self.kind.capitalize()} {step.round} {self.wording.gist(tree)}. "
        # The stage numbers the points that a sentence names, which would hide their weights.
        labels = self._weight_labels(step.weights)
        which = count(len(wrong), self.noun) if labels else self.wording.points(wrong)
        told += say("It gets ", which, " wrong") if len(wrong) else "It makes no mistake"
        sentence = told + f", so its weighted error is {num(step.error)}."
        working = [*self._error(step, wrong)]
        if labels and 0 < len(wrong) <= MOST_NAMED:
            working.insert(0, Note(say("Wrong: ", self.wording.points(wrong), ".")))
        cue = marks = [*self._mistakes(step), *labels]
        questions: list[Question] = []
        # With one mistake, the question would give its own answer.
        if len(wrong) > 1 and self.n <= MOST_LABELLED:
            questions.append(self._error_question(step, told))
        # A stump that is no better than chance is not used, so there is nothing to choose.
        if self.kind == "stump" and tree.test and step.round <= len(self.history.rounds):
            ties = Ties(self.wording, self.learner.grower.stumps(step.weights), step)
            sentence += ties.sentence()
            working += ties.working()
            # Without labels the weights cannot be read, and a table would light the answer.
            if labels and (which_split := ties.questions()):
                questions, cue = [*which_split, *questions], labels
        return Frame(
            sentence,
            working,
            marks,
            self.display.panels_of_tree(step.round, tree, step.model),
            sizes=self.display.sizes(step.weights * self.n),
            columns=[tree.test.feature] if tree.test else (),
            questions=questions,
            cue=cue,
            roles=self._roles(step.weights),
        )

    def _error_question(self, step: Tested, told: str) -> Quantity:
        weights = step.weights[step.is_wrong]
        asked = told + f", with weights {', '.join(map(num, weights))}. What is its weighted error?"
        share, slips = len(weights) / self.n, []
        if not math.isclose(share, step.error, rel_tol=0.02):
            slips.append(Slip([share], "That counts the mistakes. Add up their weights."))
        error = self.facts(step)["error"]
        return ask(asked, error, worked=[float(as_shown(weights).sum())], slips=slips)

    def _error(self, step: Tested, wrong: Array) -> Iterator[Block]:
        weights, shown, number = step.weights[wrong], terms_shown(len(wrong)), self.problem.number
        terms: list[Value] = [FromPoint(num(weights[n]), number(wrong[n])) for n in range(shown)]
        if shown < len(wrong):
            terms.append(num(weights[shown:].sum()))
        if len(terms) < 2:
            terms = []
        added = f"{repeated('@', len(terms))} = " if terms else ""
        yield formula(rf"e = \sum_{{i \text{{ wrong}}}} w_i = {added}@", *terms, num(step.error))
        yield from gathered(len(wrong), what="weights")
        if shown < len(wrong):
            head = [self.noun, "weight"]
            yield all_terms(
                len(wrong), head, lambda n: [self.problem.point(wrong[n], ""), num(weights[n])]
            )

    @tells
    def weighed(self, step: Weighed) -> Frame:
        m, e, K, rate = step.round, step.error, step.model.classes, self.recipe.rate
        wrong = round(self.history.rounds[m - 1].training * self.n)
        joins, who = ("joins the vote with", "The vote now") if m > 1 else ("gets", "Alone, it")
        vote = f"{who} gets {wrong:,} of {count(self.n, self.noun)} wrong."
        working: list[Block]
        if e == 0:
            sentence = f"With no mistake, {self.kind} {m} decides alone, and the run ends."
            enough = "which outvotes the rest" if m > 1 else "as any α above 0 would do"
            why = f"Its α would be infinite. It is given {num(step.alpha)}, {enough}."
            working, questions = [Note(why)], []
        else:
            sentence = (
                f"The smaller its error, the larger its say: {self.kind} {m} {joins} "
                f"α = {num(step.alpha)}. {vote}"
            )
            rule, worked = alpha_rule(rate, K), self.wording.notation.worked
            working = [worked(rule, num(step.alpha), rate=in_full(rate), e=num(e), K=str(K))]
            slips = [
                Slip([2 * step.alpha], "That leaves out the half, as scikit-learn does."),
                Slip([step.alpha / math.log(10)], "That is log to base 10. Use ln."),
                Slip([step.alpha / math.log(2)], "That is log to base 2. Use ln."),
            ]
            asked = f"The weighted error of {self.kind} {m} is e = {num(e)}. What is its say, α?"
            by_hand = [rate * methods.say(float(as_shown(e)), K)]
            questions = [ask(asked, self.facts(step)["alpha"], worked=by_hand, slips=slips)]
        return Frame(
            sentence,
            working,
            self.display.marks_of(step.model),
            self.display.panels_of_tree(m, step.member.tree, step.model),
            sizes=self.display.sizes(step.weights * self.n),
            questions=questions,
            roles=self._roles(step.weights),
        )

    @tells
    def reweighted(self, step: Reweighted) -> Frame:
        e, alpha, Z = num(step.error), num(step.alpha), num(step.normaliser)
        rest, minus = num(1 - step.error), num(-step.alpha)
        # The examples are the heaviest point that was wrong, and the heaviest that was right.
        wrong = int(np.argmax(np.where(step.is_wrong, step.before, 0)))
        right = int(np.argmax(np.where(step.is_wrong, 0, step.before)))
        share = percent(step.weights[step.is_wrong].sum())
        heeded = ", so the next must heed them" if step.round < self.recipe.rounds else ""
        sentence = (
            f"Each {self.noun} that {self.kind} {step.round} got wrong grows heavier, and the rest "
            f"lighter. Mistakes now hold {share} of the weight{heeded}."
        )
        working: list[Block] = [
            formula(r"Z = @ \cdot \exp(@) + @ \cdot \exp(@) = @", e, alpha, rest, minus, Z)
        ]
        for i, how, power in ((wrong, "wrong", alpha), (right, "right", minus)):
            number = self.problem.number(i)
            rule = replace(REWEIGHTING, left=rf"\text{{{how}: }} {REWEIGHTING.left}")
            point, before = FromPoint(str(number), number), FromPoint(num(step.before[i]), number)
            working.append(filled_in(rule, point, before, power, Z, gives=num(step.weights[i])))
        done = self.history.rounds[step.round - 1]
        if done.bound is not None:
            earlier = [num(self.history.bound_before(step.round)), Z] if step.round > 1 else []
            product = r"@ \cdot @ = " if earlier else ""
            template = rf"\text{{training error }} @ \le \prod_{{m}} Z_m = {product}@"
            working.append(formula(template, num(done.training), *earlier, num(done.bound)))
        asked = self.problem.point(wrong, self.noun.capitalize()) + (
            f" was wrong, and has weight "
            f"{num(step.before[wrong])}. With α = {alpha} and Z = {Z}, what is its new weight?"
        )
        raised = step.before[wrong] * math.exp(step.alpha)
        lowered = step.before[wrong] * math.exp(-step.alpha) / step.normaliser
        slips = [
            Slip([raised], "Now divide by Z, so that the weights add up to 1."),
            Slip([lowered], "A mistake makes a weight grow: use exp(+α)."),
        ]
        return Frame(
            sentence,
            working,
            [*self._mistakes(step), *self._weight_labels(step.weights)],
            self.display.panels_of_tree(step.round, step.member.tree, step.model),
            sizes=self.display.sizes(step.weights * self.n),
            questions=[ask(asked, entry_of(self.facts(step)["weights"], wrong, "w"), slips=slips)],
            cue=[*self._mistakes(step), *self._weight_labels(step.before)],
            roles=self._roles(step.weights),
        )

    @tells
    def finished(self, step: Finished) -> Frame:
        model, m = step.model, len(step.model.members)
        if not m:
            sentence = (
                f"The first {self.kind} is no better than chance, so there is nothing to boost."
            )
            if self.summary.could_go_deeper:
                sentence += " Deeper trees may do better."
            guess = self.problem.tags[model.class_order[0]]
            working = [Note(f"With no votes, every prediction is {guess}, which {COMES_FIRST}.")]
            return Frame(sentence, working, over=self.display.panels_of_data(model))
        sentence = self.summary.overfitting() or (
            f"AdaBoost has added up {count(m, self.kind)}, each aimed at the mistakes so "
            "far. They vote, and a smaller weighted error gives a larger say."
        )
        if step.ending == "perfect":
            sentence = (
                f"AdaBoost has added up {count(m, self.kind)}. The last makes no mistake, so it "
                "decides alone."
            )
        if m == 1:
            gist = self.wording.gist(model.members[0].tree)
            sentence = f"AdaBoost ends with one {self.kind}, which {gist}."
        over = self.display.panels_of_tree(m, model.members[-1].tree, model)
        return Frame(sentence, self.summary.first_and_last(), self.display.marks_of(model), over)

    def outcome(self, last: Finished) -> str:
        m = len(last.model.members)
        return {
            "rounds": f"The {'vote' if m > 1 else 'ensemble'} has {count(m, self.kind)}.",
            "perfect": f"Stopped, as {self.kind} {m} is perfect: it makes no mistake.",
            "chance": f"Stopped, as {self.kind} {m + 1} is no better than chance.",
        }[last.ending]
