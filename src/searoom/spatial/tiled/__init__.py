"""Read the maps of the Tiled editor: their tiles as terrain, and their objects."""
