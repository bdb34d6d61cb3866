from chalkstep.hosts.streamlit.frame import algorithm_page
from chalkstep.views.naive_bayes import NaiveBayesView

algorithm_page(NaiveBayesView)
