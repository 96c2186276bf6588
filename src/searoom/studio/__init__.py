"""The local web app: draw a scenario, search it, watch and tinker, and play."""

from searoom.studio.journal import replay_game
from searoom.studio.server import serve

__all__ = ["replay_game", "serve"]
