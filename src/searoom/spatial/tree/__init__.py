"""Influence map trees (the strategy paper, III.B)."""
