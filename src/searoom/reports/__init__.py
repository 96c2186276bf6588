"""Statistics, charts and pages."""
