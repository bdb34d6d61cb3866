"""Many models judged on the same validation rows, on paper."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar

from chalkstep.algorithms.core.recorder import Recorded
from chalkstep.algorithms.core.steps import Array, Step
from chalkstep.algorithms.evaluation.judging import Tried, Validated
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.questions import Choice, Quantity, Question
from chalkstep.vocabulary.text import listed, num

from ..bias_and_variance import REFITS, BiasAndVariance
from ..complexity import DataCurve, SettingCurve
from ..hold_out import HoldOut
from ..inquiry import Inquiry
from ..study import Study
from .inquiry import NEEDS_A_COMPUTER, InquiryPaper
from .neighbours import flaw_of_votes, one_prediction, votes, votes_by_hand

V = TypeVar("V", bound=Inquiry)


class TuningPaper(InquiryPaper[V]):
    """Every value of the model's main setting is tried."""

    @property
    def tried(self) -> list[Any]:
        return [kept.step for kept in self.run.trace.kept if isinstance(kept.step, Tried)]

    @property
    def _names(self) -> list[str]:
        return [f"{self.inquiry.classifier.main_symbol} = {num(one.level)}" for one in self.tried]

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

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Tried)

    def level(self, step: Tried) -> dict[str, str]:
        return {self.inquiry.classifier.main_symbol: num(step.level)}

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Tried)
        results, inquiry = {"training": step.training, "validation": step.validation}, self.inquiry
        errors = {f"{name} {inquiry.measure}": inquiry.told(one) for name, one in results.items()}
        return self.level(step) | errors

    def answer(self) -> Iterator[Block]:
        if self.inquiry.tunes:
            yield from votes(self, ((one.model, one.validation) for one in self.tried))

    def errors_asked(self, part: str) -> Quantity:
        prompt = f"Find the {part} error for each k, from 0 to 1."
        errors = [getattr(one, part).error for one in self.tried]
        return Quantity(prompt, [f"error ({name})" for name in self._names], errors)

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
    def parts(self) -> Mapping[str, Array]:
        return self.inquiry.parts

    def statement(self) -> Iterator[Block]:
        yield from super().statement()
        yield Note("Then score that model once on the test rows, without fitting it again.")

    def answer(self) -> Iterator[Block]:
        last: Any = self.inquiry.last
        yield from super().answer()
        for table in votes(self, [(last.model, last.test)]):
            yield from (Note("On the test rows:"), table)

    def questions(self) -> Sequence[Question]:
        if not votes_by_hand(self):
            return ()
        error = self.inquiry.last.test.error
        return [*self.choosing(), Quantity("Find its test error, from 0 to 1.", ["error"], [error])]

    def flaw(self) -> str | None:
        last: Any = self.inquiry.last
        return super().flaw() or flaw_of_votes(self, [(last.model, last.test)])


class SettingCurvePaper(TuningPaper[SettingCurve]):
    def parts(self) -> Mapping[str, Array]:
        return _parts(self.inquiry)

    def statement(self) -> Iterator[Block]:
        yield from super().statement()
        own = " A training row is its own nearest neighbour." * (
            self.settings["classifier"] == "knn"
        )
        yield Note(f"Also score each model on its own training rows.{own}")

    def in_full(self) -> Sequence[Recorded]:
        """The first value and the best."""
        return [self.run.trace.kept[place] for place in sorted({0, self.inquiry.best})]

    def questions(self) -> Sequence[Question]:
        return [*self.choosing(), self.errors_asked("training")] if votes_by_hand(self) else ()

    def flaw(self) -> str | None:
        training = ((one.model, one.training) for one in self.tried)
        return super().flaw() or flaw_of_votes(self, training)


class DataCurvePaper(SettingCurvePaper):
    inquiry: DataCurve

    def statement(self) -> Iterator[Block]:
        change = self.inquiry.change
        yield self.model()
        yield from self.split()
        levels = [*map(change.write, change.levels)]
        yield Note(
            f"Fit a model at each of {listed(levels)} ({change.axis}). For example: "
            f"{change.story.format(levels[-1])} Score each on its own training rows, and on the "
            f"validation rows, which never change. {self.error()}"
        )

    def level(self, step: Tried) -> dict[str, str]:
        return {self.inquiry.axis: self.inquiry.label(step.level)}

    def in_full(self) -> Sequence[Recorded]:
        return [self.run.trace.kept[0], self.run.trace.kept[-1]]

    def questions(self) -> Sequence[Question]:
        return ()

    def flaw(self) -> str | None:
        return NEEDS_A_COMPUTER


class RefitsPaper(InquiryPaper[BiasAndVariance]):
    def parts(self) -> Mapping[str, Array]:
        return _parts(self.inquiry)

    def statement(self) -> Iterator[Block]:
        yield self.model()
        yield from self.split()
        joint = "majority vote" if self.problem.classes else "mean prediction"
        yield Note(
            f"Fit it to each of {REFITS} resamples of the training rows, drawn with replacement. "
            f"On the validation rows, bias and noise is the {self.inquiry.measure} of the models' "
            f"{joint}. The variance is their mean {self.inquiry.measure} if that {joint} is taken "
            f"as the truth. {self.error()}"
        )

    def is_update(self, step: Step[Any]) -> bool:
        return isinstance(step, Validated)

    def row(self, number: int, step: Step[Any]) -> Mapping[str, str]:
        assert isinstance(step, Validated)
        error = self.inquiry.told(step.results)
        return {"model": str(step.place + 1), f"validation {self.inquiry.measure}": error}

    def figures(self) -> Sequence[str]:
        return ["stage"] if self.inquiry.picture.draws else super().figures()


def _parts(study: Study) -> dict[str, Array]:
    return {"training": study.training.rows, "validation": study.held.rows}
