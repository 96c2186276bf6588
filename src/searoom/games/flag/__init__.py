"""Naval capture the flag, after Avery, Louis and Avery."""
