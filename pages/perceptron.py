from chalkstep.hosts.streamlit.frame import algorithm_page
from chalkstep.views.perceptron import PerceptronView

algorithm_page(PerceptronView)
