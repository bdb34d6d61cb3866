from ui.frame import algorithm_page
from views.pca import PcaView

algorithm_page(PcaView)
