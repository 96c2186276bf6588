"""Search methods and their operators. Nothing here knows of a game.

The names below are for writing a method of your own.
"""

from searoom.evolution.breeders import Breeder, Genetic, Gradient
from searoom.evolution.method import Champion, Generation
from searoom.evolution.problem import Problem, Space
from searoom.evolution.searching import search

__all__ = ["Breeder", "Champion", "Generation", "Genetic", "Gradient", "Problem", "Space", "search"]
