"""`hatsim.tournament` and `hatsim.study`, and the results that they return, which can plot and report."""
