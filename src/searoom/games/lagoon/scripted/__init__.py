"""A player made of plain rules, as a yardstick that owes nothing to the IMAI."""
