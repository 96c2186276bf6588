"""A small land RTS: `rules` is the game, and `game` shows it to searoom."""
