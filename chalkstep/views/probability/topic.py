"""What the settings and the views of all the topics share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Literal, TypeVar

import numpy as np

from chalkstep.algorithms.core.steps import Step
from chalkstep.contract import Facts, View, facts_from
from chalkstep.settings import SeededSettings, control

TopicName = Literal["joint", "bayes", "coin", "die", "normal", "entropy", "softmax", "sigmoid"]
TITLES = {
    "joint": "Joint table",
    "bayes": "Bayes' rule",
    "coin": "Coin flips",
    "die": "Die rolls",
    "normal": "Normal interval",
    "entropy": "Entropy and Gini",
    "softmax": "Softmax",
    "sigmoid": "Sigmoid",
}


class TopicSettings(SeededSettings):
    topic: TopicName = control("Topic", main=True, names=TITLES, default="bayes")


def topic_is(name: TopicName) -> Callable[[TopicSettings], bool]:
    """Returns a control's `shown`, so that it appears only with its own topic."""
    return lambda settings: settings.topic == name


SettingsT = TypeVar("SettingsT", bound=TopicSettings)


class TopicView(View[SettingsT, Step[Any]], ABC):
    @property
    def title(self) -> str:
        return TITLES[self.settings.topic]

    @abstractmethod
    def answer(self) -> dict[str, Any]:
        """Returns the topic's results, for the JSON."""

    def describe(self) -> dict[str, Any]:
        return {"topic": self.settings.topic, **self.answer()}


def facts_so_far(**values: Any) -> Facts:
    """Returns facts for the values that have been worked out. The others are None, or empty."""
    facts = facts_from(**values).items()
    return {name: one for name, one in facts if one.value is not None and np.size(one.value)}
