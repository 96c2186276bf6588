"""The built-in games. Each has an entry point in pyproject.toml, as a user's game does."""
