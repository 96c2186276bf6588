"""Write a `micro` player as source code. `codegen` translates it."""
