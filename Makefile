PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench

demo: .venv/ready
	$(BIN)/searoom evolve flag/two-rows

test: .venv/ready
	$(BIN)/pytest

# Needs Node.js, which nothing else does.
lint: .venv/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm install --no-package-lock --no-audit --no-fund
	npm run lint
	npm run types

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[test,lint]"
	$(BIN)/python -m pip install --quiet --no-deps --ignore-requires-python gym-microrts==0.6.0
	touch $@

# The peers are large, so they get an environment of their own.
.venv-bench/ready: pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --editable ".[bench,rl]"
	touch $@

bench: .venv-bench/ready
	.venv-bench/bin/python benchmarks/speed.py
