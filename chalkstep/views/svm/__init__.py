"""The support vector machine's page: SMO pair by pair, and the margin that it ends on."""
