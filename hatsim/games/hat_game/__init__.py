"""The Hat Game, the folk word game: teams describe and guess the same slips in three phases."""
