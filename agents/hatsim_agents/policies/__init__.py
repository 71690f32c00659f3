"""Trained policies as bots. They play with NumPy alone."""
