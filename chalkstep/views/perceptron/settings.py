"""The page's settings: the model's, and how the table is read."""

from chalkstep.models.perceptron import ModelSettings
from chalkstep.settings import NOTATION, POSITIVE, QUERY, SCALE, TASK, TEST, TableSettings


class PerceptronSettings(ModelSettings, TableSettings):
    scale = SCALE
    positive = POSITIVE
    test = TEST
    task = TASK.hidden()
    query = QUERY
    notation = NOTATION
