from ui.frame import algorithm_page
from views.knn import KnnView

algorithm_page(KnnView)
