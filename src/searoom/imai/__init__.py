"""The influence map based AI of Miles, Quiroz, Leigh and Louis.

It knows a game only as a View and a Catalogue, answers with Orders, and never reads a name.
"""

from searoom.imai.family import ImaiFamily
from searoom.imai.genome import GENES, Genome, genes_for
from searoom.imai.player import Imai

__all__ = ["GENES", "Genome", "Imai", "ImaiFamily", "genes_for"]
