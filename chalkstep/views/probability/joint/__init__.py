"""A joint table, its marginals and its conditionals."""
