"""The stumps that tie in a round of AdaBoost: naming them, choosing one, and asking for one."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from chalkstep.algorithms.decision_tree.id3 import Node
from chalkstep.algorithms.decision_tree.splitting import tied_for_best
from chalkstep.algorithms.ensemble.methods import Tested
from chalkstep.algorithms.ensemble.stumps import MOST_TIED, Stumps
from chalkstep.models.trees.wording import CRITERION_NAMES
from chalkstep.vocabulary.blocks import AllTerms, Block, Note, Table
from chalkstep.vocabulary.questions import Choice, Question
from chalkstep.vocabulary.text import num

from .choosing import write_choices
from .wording import Wording

MOST_STUMPS_SHOWN, MOST_OPTIONS = 4, 9


class Ties:
    def __init__(self, wording: Wording, stumps: Stumps, step: Tested) -> None:
        self.wording, self.stumps, self.step = wording, stumps, step
        found = [*islice(self.stumps.best(), MOST_TIED + 1)]
        self.tied = found[:MOST_TIED]
        self.has_more = len(found) > MOST_TIED
        self.number = f"more than {MOST_TIED}" if self.has_more else str(len(found))
        criterion = wording.recipe.criterion
        measure = "error" if criterion == "error" else CRITERION_NAMES[criterion].measure
        self.measure = f"weighted {measure}"

    def sentence(self) -> str:
        """Returns what the step's sentence adds if there is a tie."""
        if len(self.tied) < 2:
            return ""
        which = "You chose it from" if self.step.member.choice else "It is the first of"
        return f" {which} {self.number} stumps that tie."

    def working(self) -> Iterator[Block]:
        if len(self.tied) < 2:
            yield Note(f"No other stump has as small a {self.measure}.")
            return
        yield Note(f"The least {self.measure} is shared by {self.number} stumps.")
        places, chosen = range(len(self.tied)), self.step.member.choice
        if len(places) <= MOST_STUMPS_SHOWN:
            yield self._table([*places])
        else:
            some = self._table(
                [*places[: MOST_STUMPS_SHOWN - 1], max(chosen, MOST_STUMPS_SHOWN - 1)]
            )
            yield some
            counted = f"{len(places)} {'that are on offer' if self.has_more else 'stumps'}"
            yield AllTerms(
                f"All {counted}", lambda: [self._table([*places])], excerpt=some, counted=counted
            )
        yield Note("Click another stump to use it instead.", screen_only=True)

    def _table(self, places: list[int]) -> Table:
        step, chosen = self.step, self.step.member.choice
        # Choices in later rounds were made among ties that will no longer exist.
        earlier = {m: member.choice for m, member in enumerate(step.model.members, 1)}
        rows = [
            [
                self.wording.gist(self.tied[place]) + (" ✓" if place == chosen else ""),
                num(self._error(self.tied[place])),
            ]
            for place in places
        ]
        patches = [{"stumps": write_choices(earlier | {step.round: place})} for place in places]
        return Table(["a stump that", "e"], rows, [places.index(chosen)], patches=patches)

    def _error(self, stump: Node) -> float:
        problem = self.wording.problem
        return float(self.step.weights[stump.predict(problem.X) != problem.y].sum())

    def questions(self) -> list[Question]:
        """Asks for the best of a few splits, unless they are all as good."""
        splits = [*self.stumps.gains()]
        if not splits:
            return []
        gains = np.array([gain for _, gain in splits])
        offered = np.sort(np.argsort(-gains, kind="stable")[:MOST_OPTIONS])
        right = tied_for_best(gains[offered], self.stumps.root.impurity).tolist()
        if len(right) == len(offered):
            return []
        asked = f"Which split has the least {self.measure}?"
        prompt = f"Each side of a split predicts its heaviest class. {asked}"
        options = [self.wording.title(splits[n][0]) for n in offered]
        return [Choice(prompt, options, right, recap=asked)]
