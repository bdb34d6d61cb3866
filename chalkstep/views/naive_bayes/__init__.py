"""The naive Bayes page: messages, tables of words, and drawn points."""
