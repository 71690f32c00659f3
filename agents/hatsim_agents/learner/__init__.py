"""Masked PPO for turn-based games. Read `training.py` first."""
