from ui.frame import algorithm_page
from views.probability import ProbabilityView

algorithm_page(ProbabilityView)
