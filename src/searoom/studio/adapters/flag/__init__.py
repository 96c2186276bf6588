"""The flag game's adapter."""
