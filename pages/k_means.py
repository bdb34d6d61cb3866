from chalkstep.hosts.streamlit.frame import algorithm_page
from chalkstep.views.k_means import KMeansView

algorithm_page(KMeansView)
