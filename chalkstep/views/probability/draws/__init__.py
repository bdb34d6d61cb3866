"""A coin and a die: draws one by one, their likelihood, and two estimates."""
