"""Run a method, and evaluate its champions."""
