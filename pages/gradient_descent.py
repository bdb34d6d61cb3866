from chalkstep.hosts.streamlit.frame import algorithm_page
from chalkstep.views.gradient_descent import GradientDescentView

algorithm_page(GradientDescentView)
