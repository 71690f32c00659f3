"""Kuhn poker: three cards, two players, one round of betting."""

VERSION = 0
