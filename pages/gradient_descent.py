from ui.frame import algorithm_page
from views.gradient_descent import GradientDescentView

algorithm_page(GradientDescentView)
