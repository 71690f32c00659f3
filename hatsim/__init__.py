"""Table games for research on agents that must remember, bluff and communicate."""

import lazy_loader

from hatsim.envs.registration import register_all
from hatsim.util.forks import watch_forks

__version__ = "0.3.0"

# `__init__.pyi` lists the exports. Each is imported on first use, so that `import hatsim` and
# `hatsim --help` need neither Numba nor matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

register_all()
watch_forks()
