import os

# An index out of range would silently corrupt the next table. Set before Numba is first imported.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ.setdefault("MPLBACKEND", "Agg")

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
