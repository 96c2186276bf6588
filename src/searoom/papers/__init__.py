"""Each paper's experiments, and what they say of its claims."""
