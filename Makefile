PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile -c constraints.txt
# An isolated build would take the newest build requirements, whatever the lock says.
EDITABLE := $(INSTALL) --no-build-isolation -e
BUILD_REQUIREMENTS := $(PYTHON) -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['build-system']['requires'], sep='\n')"
# Python keeps the bytecode of the few modules that it imports. Where it may not, every process would compile them again.
# Bytecode only saves time, so errors pass.
ifdef PYTHONDONTWRITEBYTECODE
COMPILE := -$(BIN)/python -W ignore -m compileall -qq -j0 -x '/(tests|testing|sumo/tools|rllib)/' .venv/lib
endif
PROJECT := pyproject.toml setup.py constraints.txt
KERNEL_TESTS := tests/kernels tests/nn/test_scorer.py tests/nn/test_packed.py

.PHONY: demo pretrained test test-kernels test-long lint setup docs site lock

demo: .venv/core
	$(BIN)/tsc-run demo

# It replaces the model in tsc/pretrained.
pretrained: .venv/core
	$(BIN)/python benchmarks/pretrain.py

# Tests start hundreds of processes. Where Python may not write bytecode, each would compile tsc again.
test: setup
	$(BIN)/python -m compileall -q tsc
	$(MAKE) --no-print-directory -j2 lint test-kernels site
	$(BIN)/pytest -q -n 2 --dist worksteal $(addprefix --ignore=,$(KERNEL_TESTS))

# These have Numba compile nearly every loop, on the core that the linters leave idle.
test-kernels: setup
	$(BIN)/pytest -q $(KERNEL_TESTS)

test-long: .venv/long
	$(BIN)/pytest -q -n 2 --dist worksteal -m long

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: .venv/extras

docs: setup
	$(BIN)/python -m tools.docs
	$(MAKE) --no-print-directory site

# It fails on a broken link. tests/project/test_manual.py checks that the generated pages are current.
site: setup
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build

# Pins stay unless pyproject.toml rules them out, or UPGRADE names them: make lock UPGRADE="numpy scipy"
lock:
	$(PYTHON) -m venv .venv/lock
	.venv/lock/bin/python -m pip install --quiet --disable-pip-version-check uv==0.13.15
	$(BUILD_REQUIREMENTS) | .venv/lock/bin/uv pip compile pyproject.toml - --all-extras --quiet \
		--universal --python-version 3.11 --fork-strategy fewest $(addprefix --upgrade-package=,$(UPGRADE)) \
		--no-annotate --custom-compile-command "make lock" --output-file constraints.txt

.venv/core: $(PROJECT)
	$(PYTHON) -m venv .venv
	$(BUILD_REQUIREMENTS) > .venv/build.txt
	$(INSTALL) -r .venv/build.txt
	$(EDITABLE) .
	$(COMPILE)
	$(BIN)/python -m tsc.scenario.install
	touch $@

.venv/extras: .venv/core
	$(EDITABLE) ".[envs,tune,tensorboard,ray,resco,dev]"
	$(COMPILE)
	touch $@

.venv/long: .venv/extras
	$(EDITABLE) ".[torchrl]"
	touch $@
