"""Where a run is kept, and who does its work."""
