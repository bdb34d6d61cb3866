"""What a worksheet asks of an ensemble, and when that would be unfair."""

from collections.abc import Iterator
from typing import TypeVar

from chalkstep.algorithms.ensemble.methods import Corrected, Reweighted, Sampled, Voted
from chalkstep.contract import ask
from chalkstep.models.trees.ties import tied_classes
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.questions import Question, Selection
from chalkstep.vocabulary.text import count, subscript

from .facts import entry_of, first_split_of
from .view import EnsembleView

MOST_SPLITS, MOST_CELLS, MOST_ROUNDS = 6, 40, 5
Kind = TypeVar("Kind")


class Worksheet:
    def __init__(self, view: EnsembleView) -> None:
        self.view, self.wording, self.problem, self.last = (
            view,
            view.wording,
            view.problem,
            view.last,
        )
        self.kind, self.noun = view.wording.kind, view.wording.noun
        self.trees = [member.tree for member in view.last.model.members]
        self.splits = sum(bool(node.test) for tree in self.trees for node in tree.walk())

    def _all(self, kind: type[Kind]) -> list[Kind]:
        return [kept.step for kept in self.view.trace.kept if isinstance(kept.step, kind)]

    def questions(self) -> Iterator[Question]:
        if len(self.trees) < 2 or self.last.ending != "rounds":
            return iter(())
        if self.last.model.averages:
            return self._bagging()
        return self._adaboost() if self.problem.classes else self._boosting()

    def _thresholds(self) -> Iterator[Question]:
        """Asks for the trees' thresholds, if every variant is sure to have them."""
        if any(self.problem.words) or not all(tree.test for tree in self.trees):
            return
        thresholds = [
            first_split_of(self.problem, tree)["threshold"]._replace(names=[f"{self.kind} {m}"])
            for m, tree in enumerate(self.trees, 1)
        ]
        splits = "split" if self.kind == "stump" else "first split"
        yield ask(f"At what threshold does each {self.kind} {splits}?", *thresholds)

    def _bagging(self) -> Iterator[Question]:
        problem, kind, noun = self.problem, self.kind, self.noun
        out = self.view.facts(self._all(Sampled)[0])["missed"].value.tolist()
        yield Selection(f"Which {noun}s are out of bag for {kind} 1?", out)
        yield from self._thresholds()
        final = self.view.facts(self.last)
        if problem.classes:
            wrong = final["mistakes"].value.tolist()
            yield Selection(f"Which {noun}s does the vote of them all get wrong?", wrong)
        else:
            prompt = say("What do they predict together for ", self.wording.point(0), "?")
            yield ask(prompt, entry_of(final["predictions"], 0, "ŷ"))
        error = self.view.facts(self._all(Voted)[-1])["out_of_bag_error"]
        measure = "error, as a share from 0 to 1" if problem.classes else "mean squared error"
        asked = f"Over the {noun}s that some sample misses, what is the out-of-bag {measure}?"
        yield ask(asked, error._replace(value=error.value or 0.0))

    def _adaboost(self) -> Iterator[Question]:
        rounds, kind, noun = self._all(Reweighted), self.kind, self.noun
        first, last = rounds[0], rounds[-1]
        facts = self.view.facts(first)
        wrong = facts["mistakes"].value.tolist()
        yield Selection(f"Which {noun}s does {kind} 1 get wrong?", wrong)
        yield self._error_and_alpha("Give its weighted error and its say.", first)
        yield ask(
            f"What is the new weight of a {noun} that it got wrong, and of one that it got right?",
            entry_of(facts["weights"], wrong[0], "wrong"),
            entry_of(facts["weights"], first.is_wrong.tolist().index(False), "right"),
        )
        asked = f"Give the weighted error and the say of {kind} {last.round}."
        yield self._error_and_alpha(asked, last)
        yield from self._thresholds()

    def _error_and_alpha(self, prompt: str, step: Reweighted) -> Question:
        facts, m = self.view.facts(step), subscript(step.round)
        error, alpha = facts["error"], facts["alpha"]
        return ask(prompt, error._replace(names=[f"e{m}"]), alpha._replace(names=[f"α{m}"]))

    def _boosting(self) -> Iterator[Question]:
        rounds, kind, point = self._all(Corrected), self.kind, self.wording.point(0)
        first, last = self.view.facts(rounds[0]), self.view.facts(rounds[-1])
        yield ask(
            say("What is the first residual of ", point, "?"), entry_of(first["residuals"], 0, "r")
        )
        yield ask(
            say(f"What does {kind} 1 say for ", point, ", and what does F become there?"),
            entry_of(first["corrections"], 0, "h"),
            entry_of(first["predictions"], 0, "F"),
        )
        yield from self._thresholds()
        asked = say(
            f"After {count(len(rounds), 'round')}, give F for ",
            point,
            ", and the sum of all the squared residuals.",
        )
        yield ask(asked, entry_of(last["predictions"], 0, "F"), last["sum_of_squares"])

    def flaw(self) -> str | None:
        model, recipe, X = self.last.model, self.wording.recipe, self.problem.X
        if recipe.rounds < 2:
            return "One tree makes no ensemble. Use two or three."
        if recipe.rounds > MOST_ROUNDS or self.splits > MOST_SPLITS or X.size > MOST_CELLS:
            return "There is too much to work by hand. Use fewer rows, and two or three stumps."
        if self.kind != "stump" and any(member.offers for member in model.members):
            return "A paper can list the features on offer only for stumps. Use a depth of 1."
        if self.last.ending != "rounds":
            return "The run ends early, on a tree that is perfect or no better than chance."
        if any(len({leaf.answer for leaf in tree.leaves()}) < 2 for tree in self.trees):
            return "A tree says the same everywhere."
        if len({tree.predict(X).tobytes() for tree in self.trees}) < 2:
            return "The trees all agree."
        if any(member.is_tied for member in model.members):
            return "Two splits are equally good."
        leaves = (leaf for tree in self.trees for leaf in tree.leaves())
        if any(map(tied_classes, leaves)):
            return "A leaf's classes tie."
        if model.averages and not self._all(Voted)[0].voters.any():
            return "The first sample leaves nothing out."
        return None
