"""Each class's running product, the prior times a likelihood for each clue, as books write it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chalkstep.algorithms.naive_bayes import Counts, Decided, Scored, Weighed
from chalkstep.vocabulary.blocks import Block, Formula, Note, Table, formula
from chalkstep.vocabulary.text import from_log, num

from .arithmetic import chance
from .setup import Setup

MOST_CLASSES = 3
# These widths are in digits. A product cannot be broken across lines, and until the last step it
# has other working beside it.
WIDEST, WIDEST_AT_THE_END = 26, 36


class Factor(NamedTuple):
    """A number, or a fraction if it has a `bottom`."""

    top: str
    bottom: str = ""

    @property
    def parts(self) -> list[str]:
        return [part for part in self if part]

    @property
    def template(self) -> str:
        return r"\frac{@}{@}" if self.bottom else "@"


class Products:
    """Writes the products out. `steps` run from the priors to the decision, and `factors` has
    each class's factor by the clue's place, with the priors at −1."""

    def __init__(self, setup: Setup, steps: Sequence[Scored]) -> None:
        self.setup, self.steps, self.tags = setup, steps, setup.problem.tags
        sizes = steps[0].model.sizes
        priors = [Factor(num(size), num(sizes.sum())) for size in sizes]
        # Among densities, a lone fraction would only make the line taller.
        self.factors = {
            -1: priors if setup.coded else [Factor(num(p)) for p in sizes / sizes.sum()]
        }
        self.factors |= {s.place: self._likelihoods(s) for s in steps if isinstance(s, Weighed)}

    def _likelihoods(self, step: Weighed) -> list[Factor]:
        counts, x = self.setup.looked_up(step)
        if not isinstance(counts, Counts):
            return [Factor(from_log(log)) for log in step.log_likelihood]
        k = step.model.smoothing
        pairs = zip(counts.counts[:, int(x)] + k, counts.totals + k * len(counts.seen), strict=True)
        return [Factor(num(top), num(bottom) if bottom else "") for top, bottom in pairs]

    def so_far(self, step: Scored) -> list[Block]:
        """Returns a line for each class, or a table if there are many."""
        places = [place for place in self.factors if place <= step.place]
        if len(self.tags) > MOST_CLASSES:
            rows = [(tag, from_log(log)) for tag, log in zip(self.tags, step.scores, strict=True)]
            return [Table(["class", "product so far"], rows)]
        chains = [[self.factors[place][c] for place in places] for c in range(len(self.tags))]
        widest = WIDEST_AT_THE_END if isinstance(step, Decided) else WIDEST
        lead: list[Block] = []
        width = max(sum(max(map(len, one)) + 2 for one in chain) for chain in chains)
        if width > widest and len(places) > 2:
            if isinstance(step, Decided):
                lead = [
                    Note(f"Each prior, times the product of its {len(places) - 1} likelihoods:")
                ]
                logs = np.sum([s.log_likelihood for s in self.steps if isinstance(s, Weighed)], 0)
                pairs = zip(chains, logs, strict=True)
                chains = [[chain[0], Factor(from_log(log))] for chain, log in pairs]
            else:
                lead = [Note("Each class's product so far, times its latest likelihood:")]
                pairs = zip(chains, self.steps[places[-1]].scores, strict=True)
                chains = [[Factor(from_log(log)), chain[-1]] for chain, log in pairs]
        lines = zip(self.tags, chains, step.scores, strict=True)
        return [*lead, *(_multiplied(*line) for line in lines)]

    def table(self, step: Scored | None) -> Table:
        """Returns a row for each factor, filled in as far as this step."""
        names = ["prior P(c)", *self.setup.case_labels, "posterior"]
        latest = -1
        if step:
            latest = len(names) - 1 if isinstance(step, Decided) else step.place + 1
        rows = [
            [
                name,
                *(
                    self.cell(self.steps[n], c) if n <= latest else ""
                    for c in range(len(self.tags))
                ),
            ]
            for n, name in enumerate(names)
        ]
        return Table(["", *self.tags], rows, [latest] if step else [])

    def cell(self, step: Scored, c: int) -> str:
        if isinstance(step, Decided):
            return chance(step, c)
        if step.place not in self.factors:
            return "skipped"
        factor = "/".join(self.factors[step.place][c].parts)
        if step.place < 0 and "/" not in factor:
            return factor
        times = "× " if step.place >= 0 else ""
        return f"{times}{factor} = {from_log(step.scores[c])}"


def _multiplied(tag: str, factors: Sequence[Factor], log: float) -> Formula:
    template = r" \cdot ".join(one.template for one in factors)
    parts = (part for one in factors for part in one.parts)
    return formula(rf"\text{{product}}(@) = {template} = @", tag, *parts, from_log(log))
