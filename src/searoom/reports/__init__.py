"""Intervals, figures and the report."""
