from ui.frame import algorithm_page
from views.naive_bayes import NaiveBayesView

algorithm_page(NaiveBayesView)
