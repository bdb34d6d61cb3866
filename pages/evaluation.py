from ui.frame import algorithm_page
from views.evaluation import EvaluationView

algorithm_page(EvaluationView)
