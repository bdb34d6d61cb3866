"""The page's settings: the model's, the user's own stumps, and how the table is read."""

from chalkstep.models.ensembles.learner import ModelSettings
from chalkstep.settings import QUERY, TASK, TEST, TableSettings, control

from .choosing import StumpChoices


class EnsembleSettings(ModelSettings, TableSettings):
    stumps: StumpChoices = control(of_data=True, default="")
    test = TEST
    task = TASK
    query = QUERY
