from chalkstep.hosts.streamlit.frame import algorithm_page
from chalkstep.views.probability import ProbabilityView

algorithm_page(ProbabilityView)
