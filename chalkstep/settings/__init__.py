"""The settings of a page, and the controls that set them."""
