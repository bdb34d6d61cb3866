"""Bagging and random forests, step by step."""

from collections.abc import Iterator

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.ensemble.members import Ensemble, Member
from chalkstep.algorithms.ensemble.methods import Finished, Grown, Sampled, Started, Voted
from chalkstep.contract import Fact, ask, tells
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, Table, formula
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Rings
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.questions import Question
from chalkstep.vocabulary.sums import all_terms
from chalkstep.vocabulary.text import count, listed, num

from .display import ByRow
from .facts import entry_of
from .method import MethodSteps
from .out_of_bag import is_worth_asking, out_of_bag_question
from .picture import MOST_LABELLED
from .wording import MOST_DRAWS

MOST_OFFERS = 3


class BaggingSteps(MethodSteps):
    def by_row(self, step: Step[Ensemble]) -> ByRow:
        if not isinstance(step, Sampled | Grown):
            return {}
        rows = step.rows if isinstance(step, Sampled) else step.member.tree.rows
        return {f"times in sample {step.round}": np.bincount(rows, minlength=self.n)}

    @tells
    def started(self, step: Started) -> Frame:
        n, recipe = self.n, self.recipe
        name = "a random forest" if recipe.method == "forest" else "bagging"
        sample = f"random sample of the {count(n, self.noun)}"
        if recipe.rounds > 1:
            sentence = (
                f"One tree can change a lot when its data changes a little. So {name} grows "
                f"{count(recipe.rounds, self.kind)}, each on its own {sample}, and takes their "
                f"{self.wording.combination}."
            )
        else:
            sentence = f"With one {self.kind}, {name} just grows it on a {sample}."
        working = [
            Note(
                f"A sample is n draws, and each draw may be any {self.noun}. So one may be missed:"
            ),
            formula(
                r"P(\text{left out}) = \left(1 - \frac{1}{@}\right)^{@} = @",
                *(str(n), str(n), num((1 - 1 / n) ** n)),
            ),
        ]
        if recipe.offered < len(self.problem.names):
            working.append(Note(self._on_offer))
        return Frame(sentence, working, over=self.display.panels_of_data(step.model))

    @property
    def _on_offer(self) -> str:
        some = f"{self.recipe.offered:,} of the {len(self.problem.names):,} features"
        return f"Each split has only {some} on offer, drawn at random."

    @tells
    def sampled(self, step: Sampled) -> Frame:
        n, noun, times = self.n, self.noun, np.bincount(step.rows, minlength=self.n)
        drawn, out = np.flatnonzero(times), self.facts(step)["missed"].value
        sentence = say(
            f"Bootstrap sample {step.round} draws {count(n, noun)} with replacement, so it can "
            "take the same one again. It misses ",
            self.wording.points(out) if len(out) else "none",
            f". A {noun} that is missed is out of bag.",
        )
        tally = np.bincount(np.minimum(times, 3), minlength=4)
        head = ["drawn", "never", "once", "twice", "more often"]
        working: list[Block] = [
            Table(head, [[f"{noun}s", *(f"{number:,}" for number in tally)]]),
            formula(
                r"\text{share out of bag} = \frac{@}{@} = @",
                str(len(out)),
                str(n),
                num(len(out) / n),
            ),
        ]
        questions: list[Question] = []
        draws = self.wording.sample(step.rows) if n <= MOST_DRAWS else ""
        if draws:
            working.insert(0, Note(f"The draws, in order of number: {draws}."))
        if n <= MOST_LABELLED:
            asked = f"The sample draws numbers {draws}. How many are out of bag?"
            questions = [ask(asked, Fact(len(out), [f"{noun}s"]))]
        title = f"sample {step.round}"
        return Frame(
            sentence,
            working,
            self.display.labels(f"×{number}" if number > 1 else "" for number in times.tolist()),
            self.display.panel_contents(
                step.round, None, step.model, lambda p: p.left(title, [p.points(drawn)])
            ),
            focus=self.problem.train[drawn],
            sizes=self.display.sizes(np.maximum(times, 1)),
            roles=self._times_drawn(times),
            questions=questions,
        )

    def _times_drawn(self, times: Array) -> list[Role]:
        said = (f"drawn {count(k, 'time')}" if k else "out of bag" for k in times.tolist())
        return self.display.roles(said)

    @tells
    def grown(self, step: Grown) -> Frame:
        problem, tree, m = self.problem, step.member.tree, step.round
        times = np.bincount(tree.rows, minlength=self.n)
        name = f"{self.kind.capitalize()} {m}"
        sentence = f"{name} learns from that sample alone. It {self.wording.gist(tree)}."
        working = [*self._offers(step.member)]
        if step.member.offers:
            sentence += f" {self._on_offer}"
        else:
            answers, parts = tree.predict(problem.X), {"its sample": tree.rows}
            if not times.all():
                parts["out of bag"] = np.flatnonzero(times == 0)
            rows = [
                [
                    part,
                    f"{len(i):,}",
                    self.history.written(self.history.loss(answers[i], problem.y[i])),
                ]
                for part, i in parts.items()
            ]
            working = [Table(["tested on", f"{self.noun}s", self.history.measure], rows)]
        return Frame(
            sentence,
            working,
            self.display.marks_of(tree),
            self.display.panels_of_tree(m, tree, step.model),
            focus=problem.train[np.flatnonzero(times)],
            sizes=self.display.sizes(np.maximum(times, 1)),
            columns=step.member.offers.get((), ()),
            roles=self._times_drawn(times),
        )

    def _offers(self, member: Member) -> Iterator[Block]:
        """Yields a table of the features that each node could use."""
        paths = sorted(member.offers, key=len)

        def row(n: int) -> list[str]:
            node = member.tree.at(paths[n])
            place = self.wording.premise(member.tree, node) if node.path else "the root"
            return [
                place,
                self.wording.features(member.offers[paths[n]]),
                self.wording.first_question(node),
            ]

        head = ["node", "on offer", "it asks"]
        first = Table(head, [row(n) for n in range(min(len(paths), MOST_OFFERS))])
        yield first
        if len(paths) > MOST_OFFERS:
            yield all_terms(len(paths), head, row, "splits", excerpt=first)

    @tells
    def voted(self, step: Voted) -> Frame:
        problem, history, model, m = self.problem, self.history, step.model, step.round
        done, tree = history.rounds[m - 1], step.member.tree
        joined = self.wording.combination if m > 1 else "ensemble"
        sentence = f"{self.kind.capitalize()} {m} joins the {joined}. "
        over, marks = self.display.panels_of_tree(m, tree, model), self.display.marks_of(model)
        if done.out_of_bag is None:
            sentence += f"No {self.noun} has been left out yet, so there is nothing to test on."
            return Frame(sentence, [], marks, over)
        sentence += (
            f"Judging each {self.noun} only by the {self.kind}s that never drew it gives an "
            f"out-of-bag {history.measure} of {history.written(done.out_of_bag)}."
        )
        facts = self.facts(step)
        judged, answers = facts["judged"].value, facts["out_of_bag_answers"].value
        y = problem.y[judged]
        # The example is a point worth asking about, and one whose vote has just changed.
        is_fresh = np.bincount(tree.rows, minlength=self.n)[judged] == 0
        is_asked = is_worth_asking(model, problem.X[judged], step.voters[judged])
        priority = np.where(is_asked, 2 * m, 0) + np.where(is_fresh, m, 0) + step.voters[judged]
        place = int(np.argmax(priority))
        i, answer = int(judged[place]), answers[place]
        example = self._example(step, i, answer)
        asked = entry_of(facts["out_of_bag_answers"], place, "ŷ")
        questions = [out_of_bag_question(self.wording, step, i, asked)] if is_asked[place] else []
        if problem.classes:
            wrong = judged[answers != y]
            total, top = str(len(wrong)), r"\text{wrong}"
            if self.display.picture and len(wrong):
                sentence += " Each mistake is ringed."
            marks.append(Rings(problem.train[wrong], "change", "its out-of-bag vote is wrong"))
        else:
            total, top = num(done.out_of_bag * len(y)), r"\sum_{i} (y_i - \hat{y}_i)^2"
        error = formula(
            rf"\text{{out of bag: }} \frac{{{top}}}{{\text{{judged}}}} = \frac{{@}}{{@}} = @",
            *(total, str(len(y)), num(done.out_of_bag)),
        )

        def row(n: int) -> list[str]:
            said = [self.wording.written_answer(answers[n]), self.wording.written_answer(y[n])]
            return [problem.point(judged[n], ""), str(step.voters[judged[n]]), *said]

        head = [
            self.noun,
            f"{self.kind}s that missed it",
            f"their {self.wording.combination}",
            "truth",
        ]
        votes = AllTerms(f"Every judged {self.noun}", all_terms(len(y), head, row).blocks)
        return Frame(sentence, [*example, error, votes], marks, over, questions=questions)

    def _example(self, step: Voted, i: int, answer: float) -> list[Block]:
        """Works out one point's out-of-bag prediction."""
        problem, voters = self.problem, int(step.voters[i])
        missed = (
            problem.point(i, self.noun.capitalize()) + f" was missed by {count(voters, self.kind)}"
        )
        if not problem.classes:
            if voters == 1:
                return [Note(missed + f", which predicts {num(answer)}.")]
            total = num(step.totals[i])
            told = missed + f", whose predictions add up to {total}."
            mean = formula(r"\hat{y} = \frac{@}{@} = @", total, str(voters), num(answer))
            return [Note(told), mean]
        votes = zip(step.totals[i].astype(int).tolist(), problem.tags, strict=True)
        told = missed + f": {listed([f'{number} for {tag}' for number, tag in votes if number])}."
        tied = np.flatnonzero(step.totals[i] == step.totals[i].max()).tolist()
        verdict = "The tie goes to" if len(tied) > 1 else "So it is called"
        rightly = "rightly" if answer == problem.y[i] else "wrongly"
        verdict += f" {self.wording.written_answer(answer)}, {rightly}."
        return [Note(say(told, " ", verdict))]

    @tells
    def finished(self, step: Finished) -> Frame:
        model = step.model
        m, is_forest = len(model.members), self.recipe.method == "forest"
        sentence = (
            f"This {'random forest' if is_forest else 'ensemble'} has {count(m, self.kind)}, "
        )
        sample = f"random sample of the {self.noun}s"
        if m == 1:
            sentence += f"grown on a {sample}. That {self.kind} decides alone."
        else:
            sentence += f"each grown on its own {sample}. {self._how_they_answer}"
        over = self.display.panels_of_tree(m, model.members[-1].tree, model)
        meaning = (
            f"Out of bag, each {self.noun} is judged by only the {self.kind}s that never saw it."
        )
        return Frame(
            sentence,
            [*self.summary.first_and_last(), Note(meaning)],
            self.display.marks_of(model),
            over,
        )

    @property
    def _how_they_answer(self) -> str:
        if not self.problem.classes:
            return "It predicts their mean, which is usually steadier than any one of them."
        if self.display.picture:
            return "They vote on each place, and the shading is faint where they disagree."
        return "It predicts the class with the most votes."

    def outcome(self, last: Finished) -> str:
        done, history = self.history.rounds[-1], self.history
        trees = count(len(last.model.members), self.kind)
        if done.out_of_bag is None:
            return f"With {trees}, no {self.noun} is out of bag."
        judged = f", on {count(done.judged, self.noun)}" if done.judged < self.n else ""
        error = f"{history.measure} is {history.written(done.out_of_bag)}{judged}"
        return f"With {trees}, the out-of-bag {error}."
