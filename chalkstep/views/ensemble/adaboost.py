"""AdaBoost, step by step."""

import math
from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.ensemble.members import Ensemble
from chalkstep.algorithms.ensemble.methods import Finished, Reweighted, Tested, Weighed, say
from chalkstep.vocabulary.blocks import Block, Note, Value, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Mark, Rings
from chalkstep.vocabulary.prose import FromPoint
from chalkstep.vocabulary.questions import Quantity, Question, Slip
from chalkstep.vocabulary.sums import all_terms, gathered, repeated, terms_shown
from chalkstep.vocabulary.text import as_shown, count, in_full, num, percent

from .picture import MOST_LABELLED
from .telling import MOST_NAMED, ByRow, Telling
from .ties import Ties


class AdaBoost(Telling):
    def frame(self, step: Step[Ensemble]) -> Frame:
        match step:
            case Reweighted():
                return self._reweighted(step)
            case Tested():
                return self._tested(step)
            case Weighed():
                return self._weighed(step)
            case Finished():
                return self._finished(step)
        return self._started(step.model)

    def by_row(self, step: Step[Ensemble]) -> ByRow:
        if isinstance(step, Tested | Weighed):
            return {"weight": step.weights}
        return {} if isinstance(step, Finished) else {"weight": np.full(self.n, 1 / self.n)}

    def say_template(self, e: str, rate: str, others: str) -> str:
        """α, in whichever letters or slots."""
        log = rf"\ln\frac{{1 - {e}}}{{{e}}}"
        if len(self.problem.classes) > 2:
            log = rf"\left({log} + \ln({others} - 1)\right)"
        return rf"\frac{{{1 if self.recipe.rate == 1 else rate}}}{{2}} {log}"

    def _weights(self, w: Array) -> list[Mark]:
        return self.labels(f"{weight:.3f}" for weight in w)

    def _roles(self, w: Array) -> list[Role]:
        return [*self.roles(f"weight {num(weight)}" for weight in w)]

    def _mistakes(self, step: Tested) -> list[Mark]:
        rows, role = self.problem.train[step.is_wrong], f"{self.kind} {step.round} gets it wrong"
        return [*self.drawn(step.member.tree), Rings(rows, "change", role)]

    def _started(self, model: Ensemble) -> Frame:
        w = np.full(self.n, 1 / self.n)
        weak = "stumps, which are trees of one question" if self.kind == "stump" else "trees"
        sentence = (
            f"AdaBoost adds up weak learners: {weak}. Each {self.noun} has a weight, which says "
            "how much a mistake on it counts. At first they are equal."
        )
        working = [formula(r"w_i = \frac{1}{n} = \frac{1}{@} = @", str(self.n), num(w[0]))]
        return Frame(
            sentence, working, self._weights(w), self.over_data(model), roles=self._roles(w)
        )

    def _tested(self, step: Tested) -> Frame:
        tree, wrong = step.member.tree, np.flatnonzero(step.is_wrong)
        told = f"{self.kind.capitalize()} {step.round} {self.gist(tree)}. "
        # Points that a sentence names are numbered on the stage, where weights need the room.
        labels = self._weights(step.weights)
        which = count(len(wrong), self.noun) if labels else self.points(wrong)
        told += f"It gets {which} wrong" if len(wrong) else "It makes no mistake"
        named = [Note(f"Wrong: {self.points(wrong)}.")] * bool(
            labels and 0 < len(wrong) <= MOST_NAMED
        )
        marks, questions = [*self._mistakes(step), *labels], list[Question]()
        if len(wrong) and self.n <= MOST_LABELLED:
            weights = step.weights[wrong]
            told_weights = f", with weights {', '.join(map(num, weights))}"
            share = Slip([len(wrong) / self.n], "That counts the mistakes. Add up their weights.")
            asked = f"{told}{told_weights}. What is its weighted error?"
            worked = [float(as_shown(weights).sum())]
            slips = [share] * (not math.isclose(share.values[0], step.error, rel_tol=0.02))
            questions = [Quantity(asked, ["e"], [step.error], worked, slips=slips)]
        sentence = f"{told}, so its weighted error is {num(step.error)}."
        working, cue = [*named, *self._error(step, wrong)], marks
        # A stump that is no better than chance is not used, so there is nothing to choose.
        if self.kind == "stump" and tree.test and step.round <= len(self.history.rounds):
            ties = Ties(self, step)
            sentence += ties.sentence()
            working += ties.working()
            # Without labels the weights cannot be read, and a table would light the answer.
            if labels and (which_split := ties.questions()):
                questions, cue = [*which_split, *questions], labels
        return Frame(
            sentence,
            working,
            marks,
            self.over_tree(step.round, tree, step.model),
            sizes=self.sizes(step.weights * self.n),
            columns=[tree.test.feature] if tree.test else (),
            questions=questions,
            cue=cue,
            roles=self._roles(step.weights),
        )

    def _error(self, step: Tested, wrong: Array) -> Iterator[Block]:
        weights, shown, number = step.weights[wrong], terms_shown(len(wrong)), self.problem.number
        terms: list[Value] = [FromPoint(num(weights[n]), number(wrong[n])) for n in range(shown)]
        terms += [num(weights[shown:].sum())] * (shown < len(wrong))
        if len(terms) < 2:
            terms = []
        added = f"{repeated('@', len(terms))} = " * bool(terms)
        yield formula(rf"e = \sum_{{i \text{{ wrong}}}} w_i = {added}@", *terms, num(step.error))
        yield from gathered(len(wrong), what="weights")
        if shown < len(wrong):
            head = [self.noun, "weight"]
            yield all_terms(len(wrong), head, lambda n: [str(number(wrong[n])), num(weights[n])])

    def _weighed(self, step: Weighed) -> Frame:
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
            rule, worked = self.say_template("e", r"\eta", "K"), self.say_template("@", "@", "@")
            values = [*[in_full(rate)] * (rate != 1), num(e), num(e), *[str(K)] * (K > 2)]
            working = [formula(rf"\alpha = {rule} = {worked} = @", *values, num(step.alpha))]
            slips = [
                Slip([2 * step.alpha], "That leaves out the half, as scikit-learn does."),
                Slip([step.alpha / math.log(10)], "That is log to base 10. Use ln."),
                Slip([step.alpha / math.log(2)], "That is log to base 2. Use ln."),
            ]
            asked = f"The weighted error of {self.kind} {m} is e = {num(e)}. What is its say, α?"
            by_hand = [rate * say(float(as_shown(e)), K)]
            questions = [Quantity(asked, ["α"], [step.alpha], by_hand, slips=slips)]
        return Frame(
            sentence,
            working,
            self.drawn(step.model),
            self.over_tree(m, step.member.tree, step.model),
            sizes=self.sizes(step.weights * self.n),
            questions=questions,
            roles=self._roles(step.weights),
        )

    def _reweighted(self, step: Reweighted) -> Frame:
        e, alpha, Z = num(step.error), num(step.alpha), num(step.normaliser)
        rest, minus = num(1 - step.error), num(-step.alpha)
        wrong, right = (int(np.argmax(step.before * (step.is_wrong == s))) for s in (True, False))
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
            working.append(
                formula(
                    rf"\text{{{how}: }} w_{{@}} \leftarrow @ \cdot \exp(@) / @ = @",
                    FromPoint(str(number), number),
                    *(FromPoint(num(step.before[i]), number), power, Z, num(step.weights[i])),
                )
            )
        done = self.history.rounds[step.round - 1]
        if done.bound is not None:
            earlier = [num(self.history.bound_before(step.round)), Z] * (step.round > 1)
            product = r"@ \cdot @ = " * bool(earlier)
            template = rf"\text{{training error }} @ \le \prod_{{m}} Z_m = {product}@"
            working.append(formula(template, num(done.training), *earlier, num(done.bound)))
        asked = (
            f"{self.point(wrong).capitalize()} was wrong, and has weight "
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
            [*self._mistakes(step), *self._weights(step.weights)],
            self.over_tree(step.round, step.member.tree, step.model),
            sizes=self.sizes(step.weights * self.n),
            questions=[Quantity(asked, ["w"], [float(step.weights[wrong])], slips=slips)],
            cue=[*self._mistakes(step), *self._weights(step.before)],
            roles=self._roles(step.weights),
        )

    def _finished(self, step: Finished) -> Frame:
        model, m = step.model, len(step.model.members)
        if not m:
            sentence = (
                f"The first {self.kind} is no better than chance, so there is nothing to boost."
            )
            if self.could_go_deeper:
                sentence += " Deeper trees may do better."
            guess = self.problem.tags[model.class_order[0]]
            working = [Note(f"With no votes, every prediction is the data's first class, {guess}.")]
            return Frame(sentence, working, over=self.over_data(model))
        sentence = self.overfitting() or (
            f"AdaBoost has added up {count(m, self.kind)}, each aimed at the mistakes so "
            "far. They vote, and a smaller weighted error gives a larger say."
        )
        if step.ending == "perfect":
            sentence = (
                f"AdaBoost has added up {count(m, self.kind)}. The last makes no mistake, so it "
                "decides alone."
            )
        if m == 1:
            sentence = (
                f"AdaBoost ends with one {self.kind}, which {self.gist(model.members[0].tree)}."
            )
        over = self.over_tree(m, model.members[-1].tree, model)
        return Frame(sentence, self.first_and_last(), self.drawn(model), over)

    def outcome(self, last: Finished) -> str:
        m = len(last.model.members)
        return {
            "rounds": f"The {'vote' if m > 1 else 'ensemble'} has {count(m, self.kind)}.",
            "perfect": f"Stopped, as {self.kind} {m} is perfect: it makes no mistake.",
            "chance": f"Stopped, as {self.kind} {m + 1} is no better than chance.",
        }[last.ending]
