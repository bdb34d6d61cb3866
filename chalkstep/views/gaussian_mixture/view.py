"""How one run of EM is told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.algorithms import gaussian_mixture
from chalkstep.algorithms.core.recorder import Trace
from chalkstep.algorithms.core.steps import Array, Step, Steps, Stop
from chalkstep.algorithms.gaussian_mixture import (
    Collapsed,
    Expected,
    Maximised,
    Mixture,
    Scored,
    Settled,
    Started,
    em,
)
from chalkstep.contract.abilities import Exports, Iterates
from chalkstep.contract.learner import Estimator
from chalkstep.contract.numbers import Numbers
from chalkstep.contract.predicting import Explains, Explanation
from chalkstep.contract.states import State
from chalkstep.models.clusters import brief
from chalkstep.preparing.labels import true_labels
from chalkstep.preparing.limits import COMMAND_LINE_PATIENCE, check_copyable
from chalkstep.preparing.offers import scaling_offers
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.settings.entries import EntryList
from chalkstep.settings.sliders import Extent
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary import panels
from chalkstep.vocabulary.blocks import Block, Note, Offer
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import NEUTRAL
from chalkstep.vocabulary.panels import Panel, Range
from chalkstep.vocabulary.text import as_shown, count, num, percent

from . import ends, programs, script
from .advice import Advice
from .components import Components
from .expectation import Working, expected
from .maximisation import maximised, roughly
from .picture import Picture
from .rivals import choice_of_k, work_of
from .spread import Spread
from .start import Start
from .symbols import symbols_for

# On a page, in the units of `work_of`.
MOST_WORK, FEWEST_ROUNDS = 1_500_000_000, 10
# Of all the covariance matrices in one model: every step keeps them.
MOST_COVARIANCES = 100_000
# Of the shares and the matrices in the steps that are kept.
MOST_BYTES = 1_000_000


class MixtureView(Explains, Exports, Iterates):
    update_step, update_name = Maximised, "M step"
    last: Scored

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        check_copyable(*problem.X.shape)
        self.X, self.spread = problem.X, Spread(problem)
        self.k: int = min(settings["k"], len(self.spread.distinct))
        self.labels = true_labels(problem) if settings["reveal"] else None
        self.components = Components(problem, self.k, self.labels)
        self._check_size()
        self.start = Start(self.components, self.spread, settings)
        self.picture = Picture(plane, self.components, self.start.spare) if plane else None
        self.curve: dict[int, float] = {}
        self.roles = [Role(np.arange(len(self.X)), ["responsibilities:"])]

    def _check_size(self) -> None:
        rows, width = self.X.shape
        patience = 1 if self.problem.plan.staged else COMMAND_LINE_PATIENCE
        is_slow = work_of(self.X, self.k) * FEWEST_ROUNDS > MOST_WORK * patience
        if is_slow or self.k * width**2 > MOST_COVARIANCES:
            raise Refusal(
                f"{count(self.k, 'component')} on {count(rows, 'row')} of {count(width, 'input')} "
                "would be too much work. Use a smaller k, fewer rows or fewer columns.",
                Offer("Fit only the two columns that are drawn", {"columns": "plane"}),
                Offer("Reduce the columns with PCA", page="pca"),
            )

    @property
    def step_limit(self) -> int:
        """Odd, so that a run that is cut short ends on an M step."""
        return 1 + 2 * max(1, MOST_WORK // work_of(self.X, self.k))

    @property
    def frame_budget(self) -> int:
        size = self.k * (len(self.X) + 8 * self.components.width**2)
        return int(np.clip(MOST_BYTES // size, 60, 420))

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        module = gaussian_mixture
        return [em, module.expectation, module.maximisation, module.moments]

    def steps(self) -> Steps:
        return em(self.X, self.start.model, **self.arguments(em))

    def watch(self, number: int, step: Step[Any]) -> str | None:
        assert isinstance(step, Scored)
        self.curve[number] = self.components.log_likelihood(step)
        return "M step" if isinstance(step, Maximised) else None

    def finish(self, trace: Trace) -> None:
        super().finish(trace)
        if self.picture:
            models = dict.fromkeys(kept.step.model for kept in trace.kept)
            self.picture.fit(list(models), isinstance(self.last, Collapsed))

    def upright(self) -> tuple[str, Range] | None:
        return self.picture.upright if self.picture else None

    def colour_names(self) -> Mapping[int, str]:
        return self.components.colour_names

    def resolved(self) -> Mapping[str, Any]:
        if len(self.settings["variances"]) > 1 and len(self.start.given):
            return {"start": self.start.how, "variances_for": len(self.start.given)}
        return {"start": self.start.how}

    def extents(self) -> Mapping[str, Extent]:
        return {"floor": Extent(self.spread.floor / 100, self.spread.floor * 100)}

    def entry_lists(self) -> Iterator[EntryList]:
        return self.start.entry_lists()

    def symbols(self) -> Mapping[str, str]:
        return symbols_for(self.k, self.components.width)

    def outcome(self) -> str:
        last = self.last
        if isinstance(last, Collapsed):
            fate = ends.fate_of(self.components, last).words
            return f"Stopped in round {last.round}: component {last.component + 1} {fate}."
        how = "Converged" if self.trace.stop is Stop.CONVERGED else "Not converged"
        reached = num(self.components.log_likelihood(last))
        if isinstance(last, Maximised) and last.gain > 0:
            reached += f", up {roughly(last.gain)} in the last"
        return f"{how} after {count(last.round, 'round')}: log-likelihood {reached}."

    def notes(self) -> Iterator[Block]:
        settings = self.settings
        yield from self.components.remarks(settings["k"], len(self.start.own), settings["reveal"])
        yield from self.start.notes()
        if isinstance(self.last, Collapsed):
            yield from Advice(self.start).ways_on(self.last)
        elif self.trace.stop is Stop.CONVERGED:
            yield from Advice(self.start).higher_run(self.last)
        elif not self.trace.reached_limit and settings["rounds"] < 1000:
            yield Offer("Allow up to 1,000 rounds", {"rounds": "1000"})
        if settings["floor"]:
            yield Note(f"No variance may fall below the floor of {num(settings['floor'])}.")
        if settings["covariance"] == "spherical":
            yield from scaling_offers(self.problem)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        components, frame = self.components, self._told(step)
        if number == self.trace.count - 1 and self.trace.stop is Stop.OUT_OF_BUDGET:
            frame = replace(frame, sentence=f"{frame.sentence} The run stops here.")
        if self.problem.plan.standardise:
            frame = replace(frame, working=[*frame.working, Note("Coordinates are standardised.")])
        if self.picture:
            is_start = isinstance(step, Started)
            means = (
                self.start.means if is_start else as_shown(self.problem.to_data(step.model.means))
            )
            frame = replace(
                frame, marks=[*self.picture.of(step.model, means, is_start), *frame.marks]
            )
        over: dict[str, Sequence[Block]] = {"components": [components.table(step.model)]}
        frame = replace(frame, over=over)
        if isinstance(step, Started):
            colours = self.labels.colours if self.labels else np.full(len(self.X), NEUTRAL)
            return replace(frame, colours=colours)
        # The points keep their shares through an M step, until the next E step.
        sharing = components.sharing(step.before if isinstance(step, Maximised) else step.model)
        if self.labels:
            agreement = components.agreement(sharing.members, self.labels)
            return replace(frame, colours=self.labels.colours, over=over | {"labels": agreement})
        return replace(frame, colours=sharing.members, shares=sharing.percentages, roles=self.roles)

    def _told(self, step: Step[Any]) -> Frame:
        match step:
            case Expected():
                return expected(self.components, step)
            case Maximised():
                return maximised(self.components, self.settings, step)
            case Settled():
                return ends.settled(self.components, step)
            case Collapsed():
                return ends.collapsed(self.components, self.settings, step)
        assert isinstance(step, Started)
        return ends.started(self.components, self.start, step)

    def panels(self) -> Iterator[Panel]:
        heights = np.array([*self.curve.values()])
        curve = panels.line(np.array([*self.curve]), heights, dots=len(heights) < 40)
        yield panels.progress("likelihood", "Log-likelihood", "log-lik. ℓ", [curve])
        yield panels.Sheet("components", "Components")
        yield choice_of_k(self.components, self.spread, self.settings, self.last)
        if self.labels:
            unshared = [Note("No point is shared out yet.")]
            yield panels.Sheet("labels", "True labels", unshared, leads=True)

    def explain(self, model: Mixture, x: Array) -> Explanation:
        working = Working(self.components, model, x)
        j = int(model.predict(x[None])[0])
        verdict = (
            f"Component {self.components.tag(j)} is the most responsible: {percent(working.r[j])}."
        )
        units = [Note(f"Standardised, it is {brief(x)}.")] * self.problem.plan.standardise
        blocks = [Note(verdict), *units, *working.in_brief()]
        return Explanation(blocks, colour=self.components.colour(j))

    def predict(self, model: Mixture, X: Array) -> Array:
        """Components are numbered from 1, as on the page."""
        return np.asarray(model.predict(X) + 1, int)

    def probabilities(self, model: Mixture, X: Array) -> Array:
        return gaussian_mixture.expectation(X, model)[0]

    def numbers(self, step: Step[Any]) -> Numbers:
        assert isinstance(step, Scored)
        model = self.components.in_data_units(step.model)
        numbers = super().numbers(step) | programs.parameters(model)
        if isinstance(step, Collapsed):
            refitted = programs.parameters(self.components.in_data_units(step.refitted))
            numbers |= {f"refitted_{name}": part for name, part in refitted.items()}
        return numbers | {"log_likelihood": self.components.log_likelihood(step)}

    def states(self, step: Step[Any]) -> Sequence[State]:
        return programs.states(self.components, step.model, self.settings)

    def other_books(self) -> Iterator[tuple[Settings, str]]:
        return programs.other_books(self.settings, self.components.width)

    def describe(self, model: Mixture) -> dict[str, Any]:
        return programs.described(self.components, self.settings, self.last)

    def estimator(self) -> Estimator | None:
        if self.why_no_script():
            return None
        start = self.trace.kept[0].step.model
        return script.estimator(self.components, start, self.settings, self.last)

    def why_no_script(self) -> str | None:
        return script.obstacle(self.components, self.settings, self.trace)
