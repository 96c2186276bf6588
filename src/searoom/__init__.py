"""Evolve game AI that people can read."""
