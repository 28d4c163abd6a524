PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile -c constraints.txt
# pip would compile on one core, and the libraries' own tests and tools too. Bytecode only saves time, so errors pass.
COMPILE := -$(BIN)/python -W ignore -m compileall -qq -j0 -x '/(tests|testing|sumo/tools|rllib)/' .venv/lib
PROJECT := pyproject.toml setup.py constraints.txt

.PHONY: demo test test-long lint setup docs

demo: .venv/core
	$(BIN)/tsc-run demo

# Tests start hundreds of processes. Where Python may not write bytecode, each would compile tsc again.
test: lint
	$(BIN)/python -m compileall -q tsc
	$(BIN)/pytest -q -n 2 --dist worksteal

test-long: setup
	$(BIN)/pytest -q -n 2 --dist worksteal -m long

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/extras

docs: setup
	$(BIN)/python -m tsc.cli.reference > docs/flags.md

.venv/core: $(PROJECT)
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	$(COMPILE)
	$(BIN)/python -m tsc.sim.install
	touch $@

.venv/extras: .venv/core
	$(INSTALL) -e ".[envs,tune,tensorboard,ray,resco,dev]"
	$(COMPILE)
	touch $@
