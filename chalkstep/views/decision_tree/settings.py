"""The page's settings: the model's, the user's own splits, and how the table is read."""

from chalkstep.models.trees.learner import ModelSettings
from chalkstep.settings import QUERY, TASK, TEST, TableSettings, control

from .forcing import ForcedSplits


class TreeSettings(ModelSettings, TableSettings):
    force: ForcedSplits = control(of_data=True, default="")
    test = TEST
    task = TASK
    query = QUERY
