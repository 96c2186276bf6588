"""Grids, paths and terrain. Nothing here knows of a game."""
