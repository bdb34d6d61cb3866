"""A view for each of the page's questions. choosing.py picks the one that the settings ask for."""
