from ui.frame import algorithm_page
from views.svm import SvmView

algorithm_page(SvmView)
