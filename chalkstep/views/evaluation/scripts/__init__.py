"""Writes a question as a scikit-learn program, where that is sure to give the page's figures."""
