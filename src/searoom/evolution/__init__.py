"""Search methods and their operators. Nothing here knows of a game."""
