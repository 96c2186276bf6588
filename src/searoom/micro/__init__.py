"""`micro`: each unit scores its own moves and targets by influence map trees."""

from searoom.micro.built_in import built_in_tactics
from searoom.micro.family import MicroFamily
from searoom.micro.player import Micro
from searoom.micro.tactics import Tactics

__all__ = ["Micro", "MicroFamily", "Tactics", "built_in_tactics"]
