"""Lagoon's adapter: the general controls, in its own words."""

from searoom.envs.commands import CommandControls


class LagoonControls(CommandControls):
    unit_word, site_word = "ship", "point"
