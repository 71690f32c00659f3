"""Support for compiled code: decorators, the compile cache, random numbers and low-level operations."""
