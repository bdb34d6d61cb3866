from ui.frame import algorithm_page
from views.perceptron import PerceptronView

algorithm_page(PerceptronView)
