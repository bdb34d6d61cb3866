PYTHON ?= python3
BIN := .venv/bin
LIBRARY_TESTS := $(addprefix tests/,hosts/test_python_api.py inputs/test_same_reading_everywhere.py checking running/test_migration.py)

.PHONY: run test quick oldest check types bench

run: .venv/.run
	$(BIN)/python cli.py $(FLAGS)

test: .venv/.dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist worksteal

quick: .venv/.dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n 2 --dist worksteal --ignore tests/browser -m "not sweep"

oldest: .venv-oldest/.installed
	OPENBLAS_NUM_THREADS=1 .venv-oldest/bin/python -m pytest -n 2 -m "not sweep" $(LIBRARY_TESTS)

check: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

types: .venv/.dev
	$(BIN)/python -m chalkstep.engine.protocol.typescript

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(FLAGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Chalkstep needs Python 3.11 or later: make run PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/.dev: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

.venv-oldest/.installed: pyproject.toml requirements-oldest.txt
	$(PYTHON) -m venv .venv-oldest
	.venv-oldest/bin/python -m pip install --quiet --no-compile -r requirements-oldest.txt -e ".[notebook]"
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --silent
