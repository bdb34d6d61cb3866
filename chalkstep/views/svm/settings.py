"""The page's settings: the model's, the user's own line, and how the table is read."""

from chalkstep.algorithms.core.settings import Numbers
from chalkstep.models.svm import ModelSettings
from chalkstep.settings import POSITIVE, QUERY, SCALE, TASK, TEST, TableSettings, control


class SvmSettings(ModelSettings, TableSettings):
    line: Numbers = control(of_data=True, refits=False, default=())
    positive = POSITIVE
    scale = SCALE
    test = TEST
    task = TASK.hidden()
    query = QUERY
