"""Lagoon, a naval real-time strategy game, after Miles, Quiroz, Leigh and Louis."""
