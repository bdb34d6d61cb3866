from ui.frame import algorithm_page
from views.neural_network import NeuralNetworkView

algorithm_page(NeuralNetworkView)
