"""The commands as functions, one file for each verb."""
