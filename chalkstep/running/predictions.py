"""The Prediction tab: a field for each column, and the working for that case at every step."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from chalkstep.algorithms.core.settings import Values
from chalkstep.algorithms.core.steps import Array
from chalkstep.algorithms.numerics.rounding import zero_if_tiny
from chalkstep.contract.page import Page
from chalkstep.contract.predicting import Explains, Explanation
from chalkstep.contract.view import AnyView
from chalkstep.preparing.case import Case
from chalkstep.preparing.derived_planes import ComponentPlane
from chalkstep.preparing.handwriting import drawing_in
from chalkstep.preparing.plane import Plane
from chalkstep.preparing.problem import Problem
from chalkstep.preparing.refusal import Refusal
from chalkstep.vocabulary.blocks import Block, Note, Offer, formula
from chalkstep.vocabulary.frame import Frame
from chalkstep.vocabulary.marks import Dot, Label
from chalkstep.vocabulary.panels import Panel, Sheet
from chalkstep.vocabulary.prose import say
from chalkstep.vocabulary.sums import terms_shown
from chalkstep.vocabulary.text import factor, num

TO_THE_END = Offer("Go to the last step", {"step": "end"})
PUT_AWAY = Offer("Put it away", {"query": ""})


class Predictions:
    """Works out the user's case at every step. It adds nothing to a view that does not
    `explain`."""

    def __init__(self, page: Page, view: AnyView, final_model: Any, plane: Plane | None) -> None:
        self.page, self.problem, self.final_model, self.plane = (
            page,
            view.problem,
            final_model,
            plane,
        )
        self.explain = view.explain if isinstance(view, Explains) else None
        self.leads = not (isinstance(view, Explains) and view.pictures_prediction)
        # Read once for all the frames. A bad query raises a Refusal that says what is wrong.
        self.case = lru_cache(maxsize=2)(partial(Case.read, view.problem))

    def final_working(self, query: Values) -> list[Block]:
        if not (query and self.explain):
            return []
        case = self.case(query)
        explanation = self.explain(self.final_model, case.x)
        return self._working(case, explanation, is_final=True) if explanation else []

    def case_if_sound(self, query: Values) -> Case | None:
        with suppress(Refusal):
            return self.case(query) if query else None
        return None

    def added_to(self, frame: Frame, model: Any, query: Values) -> Frame:
        if not (self.explain and (case := self.case_if_sound(query))):
            return frame
        if (explanation := self.explain(model, case.x)) is None:
            return frame
        marks = [*frame.marks, *explanation.marks]
        if isinstance(self.plane, ComponentPlane):
            place = self.plane.place(case.x)
            marks += [Dot(place), Label(place, "your case", "focus")]
        elif self.plane and self.plane.draws_columns:
            height = np.clip(self.plane.place(case.x, explanation.value)[1], *self.plane.window[1])
            marks.append(case.handle(explanation.colour, float(height)))
        working = self._working(case, explanation, is_final=model is self.final_model)
        return replace(frame, marks=marks).with_over("prediction", working)

    def sheets(self, query: Values) -> Iterator[Panel]:
        if not self.explain:
            return
        case, remarks = Case.typical(self.problem), list[Block]()
        if query:
            try:
                case = self.case(query)
            except Refusal as refusal:
                remarks = [Note(str(refusal))]
        leads = bool(query and (self.leads or remarks)) and drawing_in(query) is None
        if remarks or not query:
            remarks += [Offer("Work out this case's prediction", case.patch | {"step": "end"})]
        yield case.form(PUT_AWAY) if query else case.form()
        yield Sheet("prediction", "Prediction", remarks, leads=leads)

    def _working(self, case: Case, explanation: Explanation, is_final: bool) -> list[Block]:
        """Returns the working with the answer first, since it may be longer than its panel."""
        heading = say("For " if is_final else "At this step, for ", case.in_words, ":")
        if self.page.tasks and explanation.colour in self.problem.colours:
            heading += f" {self.problem.tags[self.problem.colours.index(explanation.colour)]}."
        elif explanation.value is not None:
            heading += f" {num(explanation.value)}."
        offers = [] if is_final else [TO_THE_END]
        return [Note(heading), *offers, *case.warnings, *explanation.working]


def standardising(problem: Problem, x: Array) -> Iterator[Block]:
    """Shows how a case came to be in the model's units, if those are not the data's."""
    if not problem.plan.standardise:
        return
    given, shown = zero_if_tiny(problem.to_data(x), abs(problem.shift)), terms_shown(len(x))
    first = f", for the first {shown} of {len(x):,} inputs" if shown < len(x) else ""
    yield Note(f"Standardised, as (value − mean) / spread{first}:")
    for n, name in enumerate(problem.names[:shown]):
        numbers = num(given[n]), factor(problem.shift[n]), num(problem.scale[n]), num(x[n])
        yield formula(r"@ \to (@ - @) / @ = @", name, *numbers)
