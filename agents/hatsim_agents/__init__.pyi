from .training import train

__all__ = ["train"]
