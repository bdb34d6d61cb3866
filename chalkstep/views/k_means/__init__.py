"""The k-means page: the start, then assigning and moving in turn, with cells, trails and cost."""
