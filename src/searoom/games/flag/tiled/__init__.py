"""Read a level that was drawn in the Tiled editor."""
