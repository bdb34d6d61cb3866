from chalkstep.hosts.streamlit.frame import algorithm_page
from chalkstep.views.pca import PcaView

algorithm_page(PcaView)
