"""The probability page, which hands each run to the chosen topic."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, ClassVar

from chalkstep.algorithms.core.settings import Setting
from chalkstep.algorithms.core.steps import Array, Step, Steps

from ..core.panels import Board, Panel
from ..core.plane import Plane
from ..core.problem import Problem
from ..core.view import SEED, Control, Frame, Refusal, Settings, View, declared
from ..core.working import Block
from .bayes import BayesRule
from .coin import Coin
from .die import Die
from .draws import DRAWS, Draws
from .entropy import Uncertainty
from .joint import JointTable
from .normal import NormalInterval
from .scores import Sigmoid, Softmax
from .topic import Topic

IN_ORDER: Sequence[type[Topic]] = (
    JointTable,
    BayesRule,
    Coin,
    Die,
    NormalInterval,
    Uncertainty,
    Softmax,
    Sigmoid,
)
TOPICS = {topic.name: topic for topic in IN_ORDER}
TOPIC = Setting("topic", str, BayesRule.name, choices=tuple(TOPICS))


def _controls() -> dict[str, Control]:
    """Each control is shown with the topics that declare its setting."""
    controls = {name: control for topic in IN_ORDER for name, control in topic.controls.items()}
    controls[SEED.name] = Control("Seed", "Decides the random draws.")
    titles = {name: topic.title for name, topic in TOPICS.items()}
    return {TOPIC.name: Control("Topic", main=True, names=titles)} | {
        name: replace(control, shown=partial(_is_in_use, name))
        for name, control in controls.items()
    }


def _is_in_use(name: str, settings: Settings) -> bool:
    topic = TOPICS[settings[TOPIC.name]]
    if name in (DRAWS.name, SEED.name) and issubclass(topic, Draws) and settings[topic.typed]:
        return False
    return any(setting.name == name for setting in topic.declared)


class ProbabilityView(View):
    name = "probability"
    order = 11
    title = "Probability"
    short_title = "Probability"
    teaches = "Tables, Bayes' rule, likelihood, entropy and softmax: what the models are made of."
    uses_data = False
    tasks = ()
    example = "topic=bayes"
    exercise = f"topic=coin&{Coin.exercise(Random(0))}"
    presets: ClassVar = {
        "A joint table": "topic=joint",
        "Counts, not yet probabilities": "topic=joint&joint=10,20,10,15,30,15&columns=3",
        "A good test for a rare illness": (
            "topic=bayes&prevalence=0.001&sensitivity=0.99&specificity=0.99&people=100000"
        ),
        "Two heads in four flips": "topic=coin&bias=0.5&flips=HTTH&prior_heads=1&prior_tails=1",
        "Three heads fool the MLE": "topic=coin&bias=0.5&flips=HHH&step=6",
        "Data outweighs the prior": "topic=coin&bias=0.8&draws=100&prior_heads=2&prior_tails=10",
        "A loaded die": "topic=die&draws=30",
        "Within two standard deviations": "topic=normal&mean=170&sd=10&interval=150,190",
        "Entropy in whole bits": "topic=entropy",
        "A confident, wrong model": "topic=entropy&p=0.9,0.1&q=0.02,0.98",
        "Softmax of large scores": "topic=softmax&scores=1000,1001,1002",
        "The sigmoid": "topic=sigmoid",
    }
    declared = declared(
        TOPIC, *(setting for topic in IN_ORDER for setting in topic.declared), uses_data=False
    )
    controls: ClassVar = _controls()

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.topic = TOPICS[settings[TOPIC.name]](settings)

    @classmethod
    def exercise_after(cls, settings: Settings, random: Random) -> str:
        topic = TOPICS[settings[TOPIC.name]]
        return f"topic={topic.name}&{topic.exercise(random)}"

    def steps(self) -> Steps:
        return self.topic.steps()

    def code(self) -> Sequence[Callable[..., Any]]:
        return self.topic.code

    def stage(self) -> Board:
        return self.topic.stage()

    def frame(self, number: int, step: Step[Any]) -> Frame:
        return self.topic.frame(step)

    def panels(self) -> Iterator[Panel]:
        # No topic has more steps than are kept.
        return self.topic.panels([kept.step for kept in self.trace.kept])

    def notes(self) -> Iterator[Block]:
        return self.topic.notes()

    def outcome(self) -> str:
        return self.topic.outcome(self.trace.last)

    def predict(self, model: Any, X: Array) -> Array:
        raise Refusal("Probability fits no model to a table, so it has nothing to predict.")

    def describe(self, model: Any) -> dict[str, Any]:
        return {"topic": self.topic.name, **self.topic.describe(self.trace.last)}
