"""A die: categorical rolls, the multinomial, and estimates under a Dirichlet prior."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Any, ClassVar

import numpy as np

from chalkstep.algorithms.core.settings import Numbers, declare
from chalkstep.algorithms.core.steps import Array, Step, Steps
from chalkstep.algorithms.probability.draws import Drawn, Estimated, Tally, draw, estimate, roll
from chalkstep.algorithms.probability.weights import Normalised, Weighed, normalise
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.controls import Control
from chalkstep.settings.entries import EntryList
from chalkstep.settings.shared import SEED
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Offer, Table
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import PALE, Group, Mark
from chalkstep.vocabulary.panels import Board, Panel
from chalkstep.vocabulary.text import count, fixed, num, vec

from . import weights
from .bars import Bars, segment
from .draws import DRAWS, DRAWS_CONTROL, Draws, Imagined, typed_as, typed_draws

Rolls = Annotated[str, typed_as("1-6", "digits, 1 to 6")]
FACES = declare("faces", Numbers, (0.1, 0.1, 0.1, 0.1, 0.1, 0.5))


class Die(Draws):
    name = "die"
    title = "Die rolls"
    single, many, noun, typed = "categorical", "multinomial", "roll", "rolls"
    declared = (
        FACES,
        DRAWS,
        declare("prior_each", Imagined, 1.0),
        declare("rolls", Rolls, ""),
        SEED,
    )
    controls: ClassVar = {
        DRAWS.name: DRAWS_CONTROL,
        "prior_each": Control(
            "Prior: imagined rolls per face",
            "Imagining m of each is the prior Dirichlet(m + 1). One each is Laplace smoothing.",
            main=True,
            names={"0": "None"},
        ),
        FACES.name: Control("Weights of the faces", "Two to six, typed or dragged.", main=True),
        "rolls": Control("Your own rolls", "Such as 6 1 6 2. They replace the random ones."),
    }
    code = (normalise, estimate)

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.weights = weights.numbers_of(
            settings, FACES, weights.FEWEST_OUTCOMES, weights.MOST_OUTCOMES
        )
        weights.check_weights(self.weights, FACES.name)
        faces = len(self.weights)
        self.names = [f"face {face + 1}" for face in range(faces)]
        self.imagined = np.full(faces, settings["prior_each"])
        if typed := typed_draws(settings["rolls"]):
            self.outcomes = np.array([int(digit) - 1 for digit in typed])
        else:
            self.outcomes = draw(self.weights, settings[DRAWS.name], settings["seed"])
        if self.outcomes.max() >= faces:
            raise Refusal(
                f"Your rolls include a {max(typed)}, but the die has only {faces} faces.",
                Offer("Roll at random", {"rolls": ""}),
            )
        self.bars = Bars.for_weights(self.names, self.weights.max())
        self.handles = Group(list(self.bars.handles(FACES.name, self.weights, 0)))

    @staticmethod
    def exercise(random: Random) -> str:
        faces, rolls = weights.dealt(random, 10, 4), "".join(random.choices("1234", k=5))
        return f"faces={faces}&rolls={rolls}&prior_each={random.randint(1, 2)}"

    def steps(self) -> Steps:
        return roll(self.weights, self.outcomes, self.imagined)

    def followed(self, outcome: int) -> int:
        return outcome

    def summary(self, tally: Tally) -> str:
        return (
            f"The bars estimate each face's chance from {count(tally.draws, 'roll')}. The MLE is "
            "its share of the rolls. The MAP estimate also counts the rolls that the prior "
            "imagines."
        )

    def stage(self) -> Board:
        legend = f"Solid: MLE. Pale: MAP. Dotted: {self.standing} chance θ."
        return self.bars.board(self.title, legend, ["MLE", "MAP"])

    def frame(self, number: int, step: Step[Any]) -> Frame:
        if not isinstance(step, Weighed | Normalised):
            return super().frame(number, step)
        table = Table(self.names, [[*map(num, step.model)]])
        if isinstance(step, Weighed):
            total = weights.added(r"\text{sum}", step.model, step.total)
            sentence = "Each face has a weight. To be chances, the weights must sum to 1."
            return Frame(sentence, [total, table], [self.handles])
        return Frame(
            weights.normalising_sentence(step, "The weights"),
            [weights.normalising_formula(step), table],
            [*self._chances(step.model), self.handles],
            questions=[weights.normalising_question(step)],
        )

    def picture(self, step: Step[Tally]) -> Iterator[Mark]:
        tally = step.model
        if isinstance(step, Drawn | Estimated):
            yield self.bars.spotlight(step.outcome)
        if tally.mle is not None and tally.map is not None:
            yield from self.bars.bars(tally.mle, -0.38, -0.02)
            yield from self.bars.bars(tally.map, 0.02, 0.38, PALE)
            yield from self.bars.captions([fixed(share, 2) for share in tally.mle])
            yield from self.bars.captions([fixed(share, 2) for share in tally.map], 1)
        yield from self._chances(tally.chances)
        yield self.handles

    def _chances(self, chances: Array) -> Iterator[Mark]:
        for i, y in enumerate(map(self.bars.height, chances)):
            yield segment((i - 0.44, y), (i + 0.44, y), "target")

    def panels(self) -> Iterator[Panel]:
        yield self.estimates_chart(int(self.weights.argmax()))

    def notes(self) -> Iterator[Block]:
        return weights.normalising_note(self.weights, "The weights")

    def entry_lists(self) -> Iterator[EntryList]:
        labels, lists = [name.capitalize() for name in self.names], {FACES.name: self.weights}
        yield weights.outcomes_list(
            FACES.name, labels, self.bars.stops, lists, self.bars.height(0.1)
        )

    def outcome(self) -> str:
        return f"{count(self.last.model.draws, 'roll')}: counts {vec(self.last.model.counts)}."
