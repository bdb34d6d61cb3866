from chalkstep.hosts.streamlit.frame import algorithm_page
from chalkstep.views.neural_network import NeuralNetworkView

algorithm_page(NeuralNetworkView)
