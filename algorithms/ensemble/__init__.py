"""Ensembles of trees."""

from .methods import grower_for, recipe_for, train

__all__ = ["grower_for", "recipe_for", "train"]
