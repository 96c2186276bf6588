"""Export a tree: its map, its values at points, and the zoner."""
