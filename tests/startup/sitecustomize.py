"""Python runs this in each process that a test starts. Most do little but import."""

import gc

gc.set_threshold(30_000)
