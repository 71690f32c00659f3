"""What compiled code stands on: the decorators, the cache, random numbers and a few machine-level tools."""
