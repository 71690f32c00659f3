PYTHON ?= python3
BIN := .venv/bin
# The slow tests have an environment of their own: it is large, and RLlib pins it to the oldest Gymnasium.
ALL := .venv-all/bin
LOWEST := .venv-lowest/bin
PYTEST := pytest -n auto --maxprocesses 4 --dist worksteal

# Libraries are compiled to bytecode as they are used, not when they are installed, so it must be kept.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-lowest lint tools

demo: .venv/installed
	$(BIN)/hatsim demo

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/$(PYTEST)

test-slow: tools
	OMP_NUM_THREADS=1 $(ALL)/$(PYTEST) -m "slow or gymnasium"

# Its Numba compiles everything anew, so it runs few tests. Old libraries warn of each other's deprecations.
test-lowest: .venv-lowest/installed
	$(LOWEST)/pytest -m lowest -W ignore::DeprecationWarning $$(grep -rl --include='*.py' mark.lowest tests)

lint: .venv-all/installed
	$(ALL)/ruff check .
	$(ALL)/ruff format --check .
	$(ALL)/lint-imports --no-cache
	$(ALL)/mypy

tools: .venv-all/installed
	.ci/tools

%/bin/python:
	$(PYTHON) -m venv $*

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[dev]"
	touch $@ .venv/installed

# uv installs these 200 packages far faster than pip does.
.venv-all/installed: pyproject.toml | $(ALL)/python
	$(ALL)/python -m pip install --quiet --no-compile torch==2.13.0 uv
	$(ALL)/python -m uv pip install --quiet --editable ".[dev-all]"
	touch $@

# pip cannot choose the lowest version that a requirement allows.
.venv-lowest/installed: pyproject.toml | $(LOWEST)/python
	$(LOWEST)/python -m pip install --quiet --no-compile uv
	$(LOWEST)/python -m uv pip install --quiet --resolution lowest-direct --editable ".[llm]"
	$(LOWEST)/python -m uv pip install --quiet hypothesis pytest
	touch $@
