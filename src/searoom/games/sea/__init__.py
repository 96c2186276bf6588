"""Boats as physical things: hulls, steering, weapons and land."""
