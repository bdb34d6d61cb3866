from ui.frame import algorithm_page
from views.decision_tree import TreeView

algorithm_page(TreeView)
