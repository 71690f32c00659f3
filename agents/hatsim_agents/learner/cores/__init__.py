"""The built-in cores: sequence models that carry a memory. `policies/registry.py` lists them.

Each has the interface of a user's core, which docs/reference/networks.md describes:

    core = Core(input_size, hidden_size)   # sets core.state_size
    outputs, state = core(tokens, state, lengths)

`tokens` is [time, batch, input_size] and `outputs` is [time, batch, hidden_size]. `state` is
[batch, state_size], and is zero when a game begins. `lengths` is on the CPU, and counts each sequence's real
tokens, of which there is at least one. Padding follows them, and must not reach the state.
"""
