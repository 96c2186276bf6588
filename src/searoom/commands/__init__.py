"""The commands as functions: each joins a game, players or a method, and a run."""
