"""The replay page: one offline HTML file that plays a recorded game."""

from searoom.viewer.page import render_replay

__all__ = ["render_replay"]
