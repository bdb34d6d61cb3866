"""The perceptron's page: each check and update, with the line that it turns."""
