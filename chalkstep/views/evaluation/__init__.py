"""The evaluation page: five questions about a model, one at a time."""
