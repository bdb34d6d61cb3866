from chalkstep.hosts.streamlit.frame import algorithm_page
from chalkstep.views.decision_tree import TreeView

algorithm_page(TreeView)
