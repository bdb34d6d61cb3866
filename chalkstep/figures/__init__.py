"""Any stage or panel for paper or slides, drawn from the same marks as on the screen."""
