from chalkstep.hosts.streamlit.frame import algorithm_page
from chalkstep.views.knn import KnnView

algorithm_page(KnnView)
