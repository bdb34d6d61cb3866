from chalkstep.hosts.streamlit.frame import algorithm_page
from chalkstep.views.evaluation import EvaluationView

algorithm_page(EvaluationView)
