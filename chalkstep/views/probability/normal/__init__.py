"""The probability of an interval, as an area under a normal density."""
