PYTHON ?= python3
BIN := .venv/bin
# The lock is for Linux: other systems have wheels of other versions.
LOCK := $(if $(filter Linux,$(shell uname)),-c constraints.txt)
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --prefer-binary $(LOCK)
PYTEST := $(BIN)/python -m pytest -q
PEER := .venv-peer
TOOLS := .venv-tools
CHECKERS := .venv-deploy
export PATH := $(PATH):$(CURDIR)/$(TOOLS)/bin

.PHONY: help demo up down tools protos test test-cluster test-deploy drill dashboards test-streams test-browser test-training test-install lint format bench lock

help: ## List these tasks
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-14s %s\n", $$1, $$2}' Makefile

demo: .venv/core ## Simulate traffic, analyse it and search it; VIDEO=file takes your own
	@$(BIN)/roadsight demo $(if $(value VIDEO),"$$DEMO_VIDEO")
demo: export DEMO_VIDEO := $(patsubst ~/%,$(HOME)/%,$(value VIDEO))

up: .venv/cluster tools ## Start the cluster on this machine, with simulated cameras
	@$(BIN)/python -m deploy.local up

down: .venv/cluster ## Stop it; its passages stay in .cluster/
	@$(BIN)/python -m deploy.local down

tools: $(TOOLS)/ready ## Install the servers that `up` and the tests run; needs micromamba

test: .venv/dev ## The tests that need no server, torch or download of models
	$(PYTEST) -n 2

test-cluster: .venv/cluster tools ## The services and the Postgres store, against real servers
	$(PYTEST) -n 2 --dist loadfile tests/cluster

test-deploy: .venv/cluster tools $(CHECKERS)/ready ## The image, Compose, the chart, dashboards and alerts; needs ffmpeg
	$(PYTEST) -n 2 --dist loadfile --no-loadscope-reorder tests/deploy

drill: .venv/cluster tools ## Break a cluster in every way, and compare its store; ONLY=words picks drills
	$(PYTEST) tests/drills $(if $(ONLY),-k "$(ONLY)")

dashboards: .venv/core ## Write Grafana's files from their source in deploy/grafana/
	$(BIN)/python -m deploy.grafana

test-streams: .venv/cluster tools ## Live sources, against a real RTSP server
	$(PYTEST) -n 2 tests/streams

test-browser: .venv/dev ## The console, the report and the video in Chromium, which must be on PATH
	$(PYTEST) tests/browser

test-training: .venv/training ## Training, and the models from the hub
	$(PYTEST) tests/training

test-install: .venv/dev ## Install from a wheel and from git, and resolve for macOS and Windows
	$(PYTEST) tests/install

protos: .venv/cluster tools ## Format protos/, and generate services/v1 from it
	cd protos && buf format --write
	$(BIN)/python tools/protos.py

lint: .venv/training .venv/cluster tools ## Check format, lint, types, import layers and protos
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd protos && buf lint && buf format --diff --exit-code
	$(BIN)/python tools/protos.py --check

format: .venv/training ## Format and mend what can be mended, then lint
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(MAKE) lint

bench: .venv/dev $(PEER)/ready ## Time the whole job beside Ultralytics; VIDEO=file, else simulated
	$(BIN)/python benchmarks/speed.py --peer-python $(PEER)/bin/python $(if $(value VIDEO),"$$BENCH_VIDEO")
bench: export BENCH_VIDEO := $(patsubst ~/%,$(HOME)/%,$(value VIDEO))

lock: .venv/dev ## Rewrite constraints.txt from pyproject.toml
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.14 --upgrade \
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

.venv/cluster: .venv/dev
	$(PIP) -e ".[dev,cluster]"
	@touch $@

# Triton runs models in this Python, which must have numpy 1 and its shared library.
$(TOOLS)/ready: deploy/local/conda.txt deploy/local/requirements.txt
	@command -v micromamba > /dev/null || { echo "Install micromamba, which fetches the servers"; exit 1; }
	rm -rf $(TOOLS)
	micromamba create -q -y -p $(CURDIR)/$(TOOLS) -c conda-forge -f deploy/local/conda.txt
	$(TOOLS)/bin/python -m pip install --quiet --no-deps --root-user-action ignore \
		-r deploy/local/requirements.txt $$(grep -o '^openvino==[^ ]*' constraints.txt)
	@touch $@

# Prometheus is Debian's, unpacked here so that no service is installed or started.
$(CHECKERS)/ready: tests/deploy/conda.txt
	rm -rf $(CHECKERS)
	micromamba create -q -y -p $(CURDIR)/$(CHECKERS) -c conda-forge -f $<
	cd $(CHECKERS) && apt-get download -qq prometheus && dpkg -x prometheus_*.deb debian
	ln -s ../debian/usr/bin/prometheus ../debian/usr/bin/promtool $(CHECKERS)/bin/
	@touch $@

.venv/training: .venv/dev
	$(PIP) -e ".[dev,training]"
	@touch $@

# The peer is under the AGPL, so it stays out of our environment.
$(PEER)/ready: benchmarks/peer-requirements.txt
	$(PYTHON) -m venv $(PEER)
	$(PEER)/bin/python -m pip install --quiet -r $<
	@touch $@
