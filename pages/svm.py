from chalkstep.hosts.streamlit.frame import algorithm_page
from chalkstep.views.svm import SvmView

algorithm_page(SvmView)
