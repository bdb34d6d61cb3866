"""The kNN page: distances, ranking, each neighbour and the vote, for a draggable query."""
