"""Lagoon's adapter."""
