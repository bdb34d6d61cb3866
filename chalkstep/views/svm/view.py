"""How one run of the SVM is told: SMO pair by pair, for each two-class machine in turn."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from chalkstep.algorithms.core.steps import Array, Step, Steps, Stop
from chalkstep.algorithms.svm import kernels, multiclass, smo
from chalkstep.algorithms.svm.kernels import LINEAR, Kernel
from chalkstep.algorithms.svm.multiclass import Combined, SvmClassifier
from chalkstep.algorithms.svm.smo import (
    BinaryProblem,
    Chosen,
    Finished,
    Machine,
    Started,
    Updated,
    WorkLimit,
)
from chalkstep.cache import Cache
from chalkstep.contract.abilities import Exports, Iterates
from chalkstep.contract.learner import Estimator
from chalkstep.contract.numbers import Numbers
from chalkstep.contract.predicting import Explains, Explanation
from chalkstep.contract.states import State, linear_states
from chalkstep.preparing.offers import scaling_offers
from chalkstep.preparing.plane import HAND_SIZED, Plane
from chalkstep.preparing.problem import Problem
from chalkstep.progress import report_progress
from chalkstep.running.predictions import standardising
from chalkstep.running.selection import MOST_POINTS
from chalkstep.settings.typed import Settings
from chalkstep.vocabulary.blocks import Block, Note
from chalkstep.vocabulary.frame import Frame, Role
from chalkstep.vocabulary.marks import Mark
from chalkstep.vocabulary.panels import Panel, Sheet
from chalkstep.vocabulary.text import count, num

from . import (
    advice,
    export,
    frames,
    last_step,
    lifting,
    own_line,
    prediction,
    refusals,
    sheets,
    weights,
)
from .history import History
from .picture import Highlights, Picture
from .symbols import SYMBOLS
from .wording import row_number, weights_text

# In multiplications, on a page and on the command line. The machines share them.
SMO_WORK = {True: multiclass.LONG_WORK / 16, False: multiclass.LONG_WORK}
LAST_STEP_WORK = {True: 1.2e10, False: 3e10}
LEAST_LAST_STEP_WORK = 1e8
JUDGING_WORK = 2e9
# The part of a machine's progress bar that SMO fills.
SMO_SHARE = 0.75
# Every kept step holds an α and an error for each point.
MOST_KEPT_ROWS = 4_000_000
# Writing a step out may read the whole table.
MOST_NUMBERS_READ = 200_000_000
KKT_ROWS, FINAL_KKT_ROWS = 6, 500
SUPPORT_ROWS = 3
OPENING_PAIR = 4


class SvmView(Explains, Exports, Iterates):
    update_step = Updated

    def __init__(self, problem: Problem, settings: Settings, plane: Plane | None) -> None:
        super().__init__(problem, settings, plane)
        self.classes = len(problem.classes)
        self.kernel = kernels.choose(problem.X, **self.arguments(kernels.choose))
        refusals.check_arithmetic(problem, self.kernel)
        arranged = self.arguments(multiclass.arrange)
        arranged["positive"] = "last" if problem.plus else "first"
        self.binary_problems = multiclass.arrange(problem.X, problem.y, self.kernel, **arranged)
        if settings["margin"] == "hard":
            for binary in self.binary_problems:
                refusals.check_hard_margin(problem, binary)
        self.picture = Picture(plane) if plane else Highlights(problem)
        self.history = History()
        self.finals: dict[BinaryProblem, Machine] = {}
        self.final_steps: dict[BinaryProblem, int] = {}
        self.took_over = False
        # An update and the choice that follows it show one machine, which is sent once.
        self._scenery = lru_cache(maxsize=2)(self._scenery_of)
        self._sheets = lru_cache(maxsize=2)(self._sheets_of)

    @cached_property
    def most_pairs(self) -> int:
        """Each machine has its own budget, so that a hard one cannot starve the others."""
        work, handover = SMO_WORK[self.problem.plan.staged], self.settings["handover"]
        return multiclass.most_pairs_for(self.binary_problems, work, handover=handover)

    @property
    def _last_step_limit(self) -> WorkLimit:
        work = LAST_STEP_WORK[self.problem.plan.staged] / len(self.binary_problems)
        return WorkLimit(
            max(work, LEAST_LAST_STEP_WORK),
            lambda share: self._report(SMO_SHARE + (1 - SMO_SHARE) * share, "Solving exactly"),
        )

    def _report(self, share_of_machine: float, doing: str) -> None:
        report_progress(
            min(1, (len(self.finals) + share_of_machine) / len(self.binary_problems)), doing
        )

    @property
    def most_judged(self) -> int:
        classifier = self._classifier(self.trace.last.model)
        if classifier.is_written_out and self.classes == 2:
            return super().most_judged
        support = sum(len(machine.support) for machine in classifier.machines)
        return max(MOST_POINTS, int(JUDGING_WORK / support / (10 + len(self.problem.names) / 10)))

    @property
    def step_limit(self) -> int:
        return len(self.binary_problems) * (2 * self.most_pairs + 2) + 1

    @property
    def frame_budget(self) -> int:
        rows = len(self.problem.X)
        most = 2000 if rows <= HAND_SIZED else min(600, MOST_KEPT_ROWS // rows)
        return max(12, min(most, MOST_NUMBERS_READ // self.problem.X.size))

    @property
    def code(self) -> Sequence[Callable[..., Any]]:
        several = [multiclass.train] * (self.classes > 2)
        return [smo.optimise, *several, smo.choose_pair, smo.plan_move, smo.update]

    def steps(self) -> Steps:
        return multiclass.train(
            self.binary_problems, self.classes, self.most_pairs, self._last_step_limit
        )

    def watch(self, number: int, step: Step[Any]) -> str | None:
        if self.problem.plan.staged and isinstance(step, Started | Updated | Finished):
            self.history.note(number, step.model)
        if isinstance(step, Chosen):
            self._report(SMO_SHARE * step.model.pairs / self.most_pairs, "Optimising pairs")
        if isinstance(step, Finished):
            self.finals[step.model.problem] = step.model
            self.final_steps[step.model.problem] = number
            self.took_over |= not step.before.is_optimal
            return "SVM" if self.classes > 2 else None
        return "α at limit" if isinstance(step, Updated) and step.move.is_cut_short else None

    def format_1_step(self) -> int:
        return 2 * min(OPENING_PAIR, self._first.pairs)

    @property
    def _first(self) -> Machine:
        return self.finals[self.binary_problems[0]]

    def resolved(self) -> Mapping[str, Any]:
        uses_gamma = self.settings["kernel"] in ("poly", "rbf")
        return {"gamma": self.kernel.gamma} if uses_gamma else {}

    def notes(self) -> Iterator[Block]:
        yield from scaling_offers(self.problem)
        kernel_for = partial(kernels.choose, **self.arguments(kernels.choose))
        yield from advice.on_falling_short(self.problem, list(self.finals.values()), kernel_for)

    def frame(self, number: int, step: Step[Any]) -> Frame:
        frame = self.sketch(number, step)
        if not self.problem.plan.staged or isinstance(step, Combined):
            return frame
        return replace(frame, over=self._sheets(step.model, isinstance(step, Finished)))

    def sketch(self, number: int, step: Step[Any]) -> Frame:
        frame = self._told(step)
        if not self.problem.plan.staged:
            return frame
        if isinstance(step, Combined):
            return replace(
                frame,
                marks=[self.picture.classifier(step.model)],
                sizes=self.picture.sizes(*step.model.machines),
            )
        binary = step.model.problem
        drawn, sizes, roles = self._scenery(step.model)
        pair = self.picture.pair(binary, step.pair) if isinstance(step, Chosen | Updated) else []
        focus = self.picture.focus(binary)
        return replace(frame, marks=[drawn, *pair], focus=focus, sizes=sizes, roles=roles)

    def numbers(self, step: Step[Any]) -> Numbers:
        if isinstance(step, Combined):
            return {}
        machine: Machine = step.model
        numbers: Numbers = {"pairs": machine.pairs}
        if self.classes > 2:
            numbers["machine"] = self.binary_problems.index(machine.problem) + 1
        if isinstance(step, Chosen | Updated):
            for name, place in (("i", step.pair.i), ("j", step.pair.j)):
                numbers[f"row_{name}"] = row_number(self.problem, machine.problem, place)
                numbers[f"alpha_{name}"] = abs(machine.weights[place])
        if isinstance(step, Updated):
            numbers["t"] = step.move.change
        if self.kernel is LINEAR:
            numbers["w"] = machine.w
        return numbers | {"b": machine.b, "dual": machine.dual, "gap": machine.gap}

    def states(self, step: Step[Any]) -> Sequence[State]:
        machine: Machine = step.model
        alpha, b = machine.alpha, machine.b
        duals = [State({"alpha": alpha, "b": b}), State({"alpha": alpha})]
        if self.kernel is not LINEAR:
            return duals
        whole = State({"alpha": alpha, "w": machine.w, "b": b})
        return [*duals, *linear_states(machine.w, b), whole]

    def _told(self, step: Step[Any]) -> Frame:
        match step:
            case Chosen():
                binary = step.model.problem
                return frames.chosen(
                    self.problem, step, self.finals[binary], self.final_steps[binary]
                )
            case Updated():
                return frames.updated(self.problem, step)
            case Finished():
                return last_step.told(self.problem, step, self.plane)
            case Combined():
                return frames.combined(self.problem, step.model)
        place = self.binary_problems.index(step.model.problem) + 1
        lead = f"SVM {place} of {len(self.binary_problems)}: " if self.classes > 2 else ""
        return frames.started(self.problem, step.model, lead)

    def _scenery_of(self, machine: Machine) -> tuple[Mark, Array, list[Role]]:
        roles = self.picture.roles(machine, is_final=machine.ending is not None)
        return self.picture.machine(machine), self.picture.sizes(machine), roles

    @cached_property
    def _what_cost_buys(self) -> list[Block]:
        return sheets.what_cost_buys(self.binary_problems[0].C)

    def _sheets_of(self, machine: Machine, is_final: bool) -> dict[str, list[Block]]:
        problem = self.problem
        rows = FINAL_KKT_ROWS if is_final or len(machine.weights) <= HAND_SIZED else KKT_ROWS
        listed = weights.every_weight(problem, machine) if is_final else []
        return {
            "margin": [*sheets.margin(problem, machine, SUPPORT_ROWS), *self._what_cost_buys],
            "gap": list(sheets.objectives(problem, machine)),
            "kkt": list(sheets.kkt(problem, machine, rows)),
            "weights": [*weights.rebuilt(problem, machine), *listed],
        }

    def symbols(self) -> Mapping[str, str]:
        return SYMBOLS

    @cached_property
    def _own_line(self) -> own_line.OwnLine | None:
        plane = self.plane
        if plane and plane.has_two_inputs and self.classes == 2 and self.kernel is LINEAR:
            return own_line.OwnLine(plane, self._first, self._last_step_limit)
        return None

    def decorate(self, frame: Frame, step: Step[Any], settings: Settings) -> Frame:
        line = settings.get(own_line.SETTING)
        if not (line and self._own_line):
            return frame
        drawn, working = self._own_line.judged(line)
        over = {**(frame.over or {}), own_line.SETTING: working}
        return replace(frame, marks=[*frame.marks, drawn], over=over)

    def panels(self) -> Iterator[Panel]:
        if not self.problem.plan.staged:
            return
        each = [Note("Each two-class SVM has its own. Step back to see them.")]
        yield Sheet("margin", "Margin", [*each, *self._what_cost_buys])
        yield Sheet("weights", "w and b", each)
        yield self.history.chart("Objective")
        yield Sheet("gap", "Objective", each)
        yield Sheet("kkt", "Checks", each)
        if self._own_line:
            yield self._own_line.sheet()
        if self.kernel is not LINEAR:
            yield Sheet("kernel", "Kernel", list(lifting.identity(self.problem, self._first)))
            if self.plane and self.plane.has_two_inputs and self.classes == 2:
                yield lifting.chart(self.problem, self._first)

    def outcome(self) -> str:
        machines = list(self.finals.values())
        pairs = count(sum(machine.pairs for machine in machines), "pair")
        if self.trace.stop is not Stop.CONVERGED:
            work = f"Not converged after {pairs}"
        elif not all(machine.is_exact for machine in machines):
            work = f"Converged to within {num(smo.TOLERANCE)} after {pairs}"
        else:
            work = f"Converged after {pairs}{' and an exact finish' * self.took_over}"
        rows = np.concatenate([machine.problem.rows[machine.support] for machine in machines])
        support = count(len(np.unique(rows)), "support vector")
        if self.classes > 2:
            return f"{work}: {len(machines):,} SVMs, {support}."
        if self.kernel is LINEAR:
            return f"{work}: {weights_text(self._first)}."
        return f"{work}: {support}, {weights_text(self._first)}."

    def explain(self, model: Machine | SvmClassifier, x: Array) -> Explanation:
        if isinstance(model, SvmClassifier):
            told = prediction.by_all_machines(self.problem, model, x)
        else:
            told = prediction.by_machine(self.problem, self.plane, model, x)
        return replace(told, working=[*standardising(self.problem, x), *told.working])

    def predict(self, model: Machine | SvmClassifier, X: Array) -> Array:
        classifier, problem = self._classifier(model), self.problem
        is_known = (X is problem.X or X is problem.X_test) and len(problem.points) <= MOST_POINTS
        if problem.plan.staged and is_known and not classifier.is_written_out:
            K = _kernel_matrix(problem, self.kernel, of_test=X is problem.X_test)
            return np.asarray(classifier.tally(classifier.scores_given(K)).argmax(axis=1))
        answers = []
        for block in np.array_split(X, 1 + len(X) // MOST_POINTS):
            report_progress()
            answers.append(classifier.predict(block))
        return np.concatenate(answers)

    def _classifier(self, model: Machine | SvmClassifier) -> SvmClassifier:
        """While one machine trains, it answers together with those already finished."""
        if isinstance(model, SvmClassifier):
            return model
        earlier = self.binary_problems[: self.binary_problems.index(model.problem)]
        return SvmClassifier((*(self.finals[binary] for binary in earlier), model), self.classes)

    def describe(self, model: Machine | SvmClassifier) -> dict[str, Any]:
        return export.described(self.problem, self.settings, self._classifier(model))

    def estimator(self) -> Estimator | None:
        return export.estimator(self.problem, self._classifier(self.trace.last.model))


KERNEL_MATRICES: Cache[Array] = Cache(33_000_000, lambda K: K.nbytes)


def _kernel_matrix(problem: Problem, kernel: Kernel, of_test: bool) -> Array:
    """The error curves ask about the same points at every step. The stage bounds their number."""
    others = problem.X_test if of_test else problem.X
    return KERNEL_MATRICES.get((problem.key, kernel, of_test), lambda: kernel(problem.X, others))
