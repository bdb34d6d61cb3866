"""What the page is: its texts, its settings and the data that it takes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import ClassVar

from chalkstep.algorithms.core.settings import Setting
from chalkstep.contract.page import Page
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.settings.controls import SHARED_CONTROLS, Control
from chalkstep.settings.shared import SEED, declared
from chalkstep.settings.typed import Settings

from .bayes import BayesRule
from .coin import Coin
from .die import Die
from .draws import DRAWS, Draws, typed_draws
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
    controls[SEED.name] = replace(SHARED_CONTROLS[SEED.name], help="Decides the random draws.")
    titles = {name: topic.title for name, topic in TOPICS.items()}
    return {TOPIC.name: Control("Topic", main=True, names=titles)} | {
        name: replace(control, shown=partial(_is_in_use, name))
        for name, control in controls.items()
    }


def _is_in_use(name: str, settings: Settings) -> bool:
    topic = TOPICS[settings[TOPIC.name]]
    is_typed = issubclass(topic, Draws) and typed_draws(settings[topic.typed])
    if is_typed and name in (DRAWS.name, SEED.name):
        return False
    return any(setting.name == name for setting in topic.declared)


def _topic_for(problem: Problem, settings: Settings, plane: Plane | None) -> Topic:
    return TOPICS[settings[TOPIC.name]](problem, settings, plane)


class ProbabilityPage(Page):
    name = "probability"
    unit = "judging"
    order = 13
    title = "Probability"
    short_title = "Probability"
    teaches = "Tables, Bayes' rule, likelihood, entropy and softmax: what the models are made of."
    uses_data = False
    tasks = ()
    example = "topic=bayes"
    exercise = f"topic=coin&{Coin.exercise(Random(0))}"
    declared = declared(
        TOPIC, *(setting for topic in IN_ORDER for setting in topic.declared), uses_data=False
    )
    controls: ClassVar = _controls()
    view = staticmethod(_topic_for)

    def exercise_after(self, settings: Settings, random: Random) -> str:
        topic = TOPICS[settings[TOPIC.name]]
        return f"topic={topic.name}&{topic.exercise(random)}"
