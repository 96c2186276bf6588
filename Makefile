PYTHON ?= python3
BIN := .venv/bin
PRINT_PACKAGES := -c "import sysconfig; print(sysconfig.get_path('purelib'))"
LOWEST_NUMBA = $(shell sed -n 's/.*"numba>=\([0-9.]*\),.*/\1/p' pyproject.toml)

.PHONY: demo test test-lowest lint bench docs

demo: .venv/ready
	$(BIN)/searoom evolve flag/two-rows

# Where PYTHONDONTWRITEBYTECODE is set, every process that a test starts would parse the source anew.
# OpenBLAS's idle threads would spin on the cores that other tests need.
# The files start in the order that tests/conftest.py gives them.
test: .venv/ready
	$(BIN)/python -m compileall -q src
	OPENBLAS_THREAD_TIMEOUT=4 $(BIN)/pytest \
		--numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# These reach every use of Numba's internals, and play a game.
test-lowest: .venv-lowest/ready
	.venv-lowest/bin/python -m pytest -q -p no:cacheprovider \
		tests/jit -k "damaged or jit_off or simd or last_first"

# It holds only Numba, and what must match its NumPy. The rest comes from .venv.
.venv-lowest/ready: .venv/ready
	$(BIN)/python -m venv --clear --without-pip .venv-lowest
	$(BIN)/python -m pip --python .venv-lowest install --quiet --no-compile numba==$(LOWEST_NUMBA) scipy
	echo "import site; site.addsitedir('$$($(BIN)/python $(PRINT_PACKAGES))')" \
		> "$$(.venv-lowest/bin/python $(PRINT_PACKAGES))/rest.pth"
	touch $@

# Needs Node.js, which nothing else does.
lint: .venv/ready
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm install --no-package-lock --no-audit --no-fund
	npm run lint
	npm run types

.venv/ready: pyproject.toml examples/outpost/pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[test,lint]" --editable examples/outpost
	$(BIN)/python -m pip install --quiet --no-deps --ignore-requires-python gym-microrts==0.6.0
	touch $@

# The peers are large, so they get an environment of their own.
.venv-bench/ready: pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --editable ".[bench,rl]"
	touch $@

bench: .venv-bench/ready
	.venv-bench/bin/python benchmarks/speed.py

.venv-docs/ready: pyproject.toml
	$(PYTHON) -m venv .venv-docs
	.venv-docs/bin/python -m pip install --quiet --no-compile --editable ".[docs]"
	touch $@

docs: .venv-docs/ready
	.venv-docs/bin/mkdocs build
	@echo "Open build/site/index.html"
