"""Search methods and their operators. Nothing here knows of a game.

The names below are for writing a method of your own.
"""

from searoom.evolution.breeders import Breeder
from searoom.evolution.coevolution import search
from searoom.evolution.genetic import Genetic
from searoom.evolution.method import Champion, Generation
from searoom.evolution.nes import Gradient
from searoom.evolution.problem import Problem, Space

__all__ = ["Breeder", "Champion", "Generation", "Genetic", "Gradient", "Problem", "Space", "search"]
