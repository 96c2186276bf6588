"""microRTS, played through its own engine and against its own bots. None of it is shipped."""
