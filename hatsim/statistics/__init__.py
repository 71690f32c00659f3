"""Intervals, differences and ratings: arrays in, estimates out."""
