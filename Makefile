PYTHON ?= python3
BIN := .venv/bin
# The lock is for Linux: other systems have wheels of other versions.
LOCK := $(if $(filter Linux,$(shell uname)),-c constraints.txt)
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --prefer-binary $(LOCK)
PYTEST := $(BIN)/python -m pytest -q
PEER := .venv-peer
export PATH := $(PATH):$(CURDIR)/.venv-tools/bin

.PHONY: help demo test test-streams test-browser test-training test-install lint format bench lock

help: ## List these tasks
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-14s %s\n", $$1, $$2}' Makefile

demo: .venv/core ## Simulate traffic, analyse it and search it; VIDEO=file takes your own
	@$(BIN)/roadsight demo $(if $(value VIDEO),"$$DEMO_VIDEO")
demo: export DEMO_VIDEO := $(patsubst ~/%,$(HOME)/%,$(value VIDEO))

test: .venv/dev ## The tests that need no server, torch or download of models
	$(PYTEST) -n 2

test-streams: .venv/dev ## Live sources, against a real RTSP server
	command -v mediamtx || micromamba create -q -y -p $(CURDIR)/.venv-tools -c conda-forge mediamtx
	$(PYTEST) -n 2 tests/streams

test-browser: .venv/dev ## The report and the video in Chromium, which must be on PATH
	$(PYTEST) tests/browser

test-training: .venv/training ## Training, and the models from the hub
	$(PYTEST) tests/training

test-install: .venv/dev ## Install from a wheel and from git, and resolve for macOS and Windows
	$(PYTEST) tests/install

lint: .venv/training ## Check format, lint, types and import layers
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/training ## Format and mend what can be mended, then lint
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(MAKE) lint

bench: .venv/dev $(PEER)/ready ## Time the whole job beside Ultralytics; VIDEO=file, else simulated
	$(BIN)/python benchmarks/speed.py --peer-python $(PEER)/bin/python $(if $(value VIDEO),"$$BENCH_VIDEO")
bench: export BENCH_VIDEO := $(patsubst ~/%,$(HOME)/%,$(value VIDEO))

lock: .venv/dev ## Rewrite constraints.txt from pyproject.toml
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing roadsight into .venv"
	$(PIP) -e .
	@touch $@

.venv/dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e ".[dev]"
	@touch .venv/core $@

# The corruptions ask for opencv-python, which would overwrite the headless build.
.venv/training: .venv/dev
	$(PIP) -e ".[dev,training]"
	$(PIP) --no-deps imagecorruptions-imaug==1.1.5
	@touch $@

# The peer is under the AGPL, so it stays out of our environment.
$(PEER)/ready: benchmarks/peer-requirements.txt
	$(PYTHON) -m venv $(PEER)
	$(PEER)/bin/python -m pip install --quiet -r $<
	@touch $@
