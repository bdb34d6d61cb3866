"""Why a run cannot take place."""

from chalkstep.algorithms.core.steps import Unsuitable
from chalkstep.vocabulary.blocks import Offer


class Refusal(Unsuitable):
    """Why the data or the settings do not suit the page, with offers of what to do instead."""

    def __init__(self, reason: str, *offers: Offer) -> None:
        super().__init__(reason)
        self.reason, self.offers = reason, offers
