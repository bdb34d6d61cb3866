"""Many models judged on the same validation rows, on paper."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.evaluation.judging import Tried, Validated
from chalkstep.contract import ask
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.questions import Choice, Quantity, Question
from chalkstep.vocabulary.text import listed, num

from ..questions.bias_and_variance import REFITS, BiasAndVariance
from ..questions.complexity import DataCurve, ErrorCurve, SettingCurve
from ..questions.hold_out import HoldOut
from .inquiry import InquiryPaper
from .neighbours import flaw_of_votes, one_prediction, votes, votes_by_hand

V = TypeVar("V", bound=HoldOut | ErrorCurve)


class LevelsPaper(InquiryPaper[V]):
    """The paper of a run that fits a model at each of several levels."""

    tabulated = (Tried,)

    @property
    def level_name(self) -> str:
        return self.view.classifier.main_symbol

    def parts(self) -> Mapping[str, Array]:
        return self.view.parts

    def columns(self) -> Mapping[str, str]:
        measure = self.view.measure.name
        return {
            "level": self.level_name,
            "training_error": f"training {measure}",
            "validation_error": f"validation {measure}",
        }


class TuningPaper(LevelsPaper[V]):
    """Every value of the model's main setting is tried."""

    @property
    def tried(self) -> list[Tried]:
        return self.view.tried

    @property
    def _names(self) -> list[str]:
        return [f"{self.level_name} = {num(one.level)}" for one in self.tried]

    @property
    def _best(self) -> list[int]:
        errors = [one.validation.error for one in self.tried]
        return [place for place, error in enumerate(errors) if error == min(errors)]

    def statement(self) -> Iterator[Block]:
        yield self.model()
        yield from self.split()
        yield Note(
            f"Fit it to the training rows with {listed(self._names)}. Keep the value that does "
            f"best on the validation rows (the first of those, if they tie). {self.error()}"
        )

    def answer(self) -> Iterator[Block]:
        return votes(self, ((one.model, one.validation) for one in self.tried))

    def errors_asked(self, part: str) -> Quantity:
        errors = (
            self.view.facts(step)[f"{part}_error"]._replace(names=[f"error ({name})"])
            for step, name in zip(self.tried, self._names, strict=True)
        )
        return ask(f"Find the {part} error for each k, from 0 to 1.", *errors)

    def choosing(self) -> list[Question]:
        return [
            one_prediction(self, f"With {self._names[0]}", self.tried[0].validation),
            self.errors_asked("validation"),
            Choice("Which value is kept?", self._names, self._best[:1]),
        ]

    def flaw(self) -> str | None:
        flaw = flaw_of_votes(self, ((one.model, one.validation) for one in self.tried))
        return flaw or ("Two values of k tie in validation." if len(self._best) > 1 else None)


class HoldOutPaper(TuningPaper[HoldOut]):
    def statement(self) -> Iterator[Block]:
        yield from super().statement()
        yield Note("Then score that model once on the test rows, without fitting it again.")

    def answer(self) -> Iterator[Block]:
        last = self.view.last
        yield from super().answer()
        for table in votes(self, [(last.model, last.test)]):
            yield from (Note("On the test rows:"), table)

    def questions(self) -> Sequence[Question]:
        if not votes_by_hand(self):
            return ()
        error = self.view.facts(self.view.last)["test_error"]
        return [*self.choosing(), ask("Find its test error, from 0 to 1.", error)]

    def flaw(self) -> str | None:
        last = self.view.last
        return super().flaw() or flaw_of_votes(self, [(last.model, last.test)])


class SettingCurvePaper(TuningPaper[SettingCurve]):
    def statement(self) -> Iterator[Block]:
        yield from super().statement()
        task = "Also score each model on its own training rows."
        yield Note(f"{task} {self.view.classifier.on_own_rows}".rstrip())

    def in_full(self) -> Sequence[Recorded]:
        """Returns the steps of the first value and of the best."""
        return [self.run.trace.kept[place] for place in sorted({0, self.view.best})]

    def questions(self) -> Sequence[Question]:
        return [*self.choosing(), self.errors_asked("training")] if votes_by_hand(self) else ()

    def flaw(self) -> str | None:
        training = ((one.model, one.training) for one in self.tried)
        return super().flaw() or flaw_of_votes(self, training)


class DataCurvePaper(LevelsPaper[DataCurve]):
    def statement(self) -> Iterator[Block]:
        change = self.view.change
        yield self.model()
        yield from self.split()
        levels = [*map(change.write, change.levels)]
        yield Note(
            f"Fit a model at each of {listed(levels)} ({change.axis}). For example: "
            f"{change.story.format(levels[-1])} Score each on its own training rows, and on the "
            f"validation rows, which never change. {self.error()}"
        )

    @property
    def level_name(self) -> str:
        return self.view.axis

    def in_full(self) -> Sequence[Recorded]:
        return [self.run.trace.kept[0], self.run.trace.kept[-1]]


class RefitsPaper(InquiryPaper[BiasAndVariance]):
    tabulated = (Validated,)

    def parts(self) -> Mapping[str, Array]:
        return self.view.parts

    def statement(self) -> Iterator[Block]:
        yield self.model()
        yield from self.split()
        joint = "majority vote" if self.problem.classes else "mean prediction"
        measure = self.view.measure.name
        yield Note(
            f"Fit it to each of {REFITS} resamples of the training rows, drawn with replacement. "
            f"On the validation rows, bias and noise is the {measure} of the models' {joint}. The "
            f"variance is their mean {measure} if that {joint} is taken as the truth. "
            f"{self.error()}"
        )

    def columns(self) -> Mapping[str, str]:
        return {"place": "model", "error": f"validation {self.view.measure.name}"}

    def figures(self) -> Sequence[str]:
        return ["stage"] if self.view.picture.draws else super().figures()
