"""Search for the placement of a defence that best stops attackers who adapt to it."""
