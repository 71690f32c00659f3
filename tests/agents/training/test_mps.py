"""What can be known of `--device mps` without a Mac: PyTorch's own list of its kernels."""

from importlib.resources import files

import pytest

from hatsim_agents.learner.settings import PPOConfig
from hatsim_agents.learner.tables import make_tables

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def runs_on_mps():
    import yaml

    text = (files("torchgen") / "packaged/ATen/native/native_functions.yaml").read_text()
    entries = {entry["func"].partition("(")[0]: entry for entry in yaml.load(text, yaml.CSafeLoader)}

    def runs(name):
        entry = entries[name]
        backends = {backend.strip() for key in entry.get("dispatch", ()) for backend in key.split(",")}
        if "MPS" in backends or any(backend.startswith("Composite") for backend in backends):
            return True
        return runs(entry["structured_delegate"]) if "structured_delegate" in entry else not backends

    assert not runs("mkldnn_rnn_layer")
    return runs


@pytest.mark.parametrize(("game", "settings"), [("not_a_hat", {"network": "gru"}), ("hats", {"scorer": [8]})])
def test_an_update_uses_only_what_mps_has(game, settings, runs_on_mps, monkeypatch):
    import torch
    from torch.utils._python_dispatch import TorchDispatchMode

    from hatsim_agents.learner.learner import Learner

    used, types = set(), set()

    class Recorder(TorchDispatchMode):
        def __torch_dispatch__(self, operation, _, args=(), kwargs=None):
            if operation.namespace == "aten":
                used.add(operation.name().removeprefix("aten::"))
            types.update(arg.dtype for arg in args if isinstance(arg, torch.Tensor))
            return operation(*args, **kwargs or {})

    for check in ("_has_foreach_support", "_device_has_foreach_support"):  # both are false for MPS
        monkeypatch.setattr(torch.nn.utils.clip_grad, check, lambda *_, **__: False)
    config = PPOConfig(hidden=[8], tables=4, horizon=16, **settings)
    learner = Learner(make_tables(game, [], {}, config), config, 0, torch.device("cpu"))
    with Recorder():
        learner.learn(1.0)
    assert "_fused_adam_" in used
    assert [name for name in sorted(used) if not runs_on_mps(name)] == []
    assert torch.float64 not in types
