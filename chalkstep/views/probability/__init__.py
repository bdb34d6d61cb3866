"""The probability page: small topics, one at a time."""
