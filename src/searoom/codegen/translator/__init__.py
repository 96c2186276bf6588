"""From portable Python to another language: read, link, prune and write."""
