from ui.frame import algorithm_page
from views.k_means import KMeansView

algorithm_page(KMeansView)
