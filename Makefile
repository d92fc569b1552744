PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv --quiet
FRONT_END := gazemark/web/index.html
FRONT_END_SOURCES := $(shell find frontend -name node_modules -prune -o -type f ! -name schema.d.ts -print)

.PHONY: run test lint wheel lock

run: .venv/run.stamp $(FRONT_END)
	$(BIN)/gazemark up --demo $(ARGS)

test: lint $(FRONT_END)
	$(BIN)/python -m tests.harness.provision
	$(BIN)/pytest --numprocesses=2 --dist=loadfile $(ARGS)

# Django's settings make a data folder when they load; the checks must not touch the user's.
lint: export GAZEMARK_DATA_DIR := $(CURDIR)/.venv/lint-data
lint: .venv/dev.stamp frontend/node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy
	$(BIN)/python manage.py makemigrations --check --dry-run
	$(BIN)/python manage.py spectacular --validate --fail-on-warn > /dev/null
	cd frontend && npm run --silent types && npm run --silent check

wheel: $(BIN)/uv
	$(UV) build --wheel --out-dir dist .
	$(UV) build --wheel --out-dir dist client

# PyTorch is left out of the pins, since its build depends on the machine: see scripts/install_torch.py.
lock: $(BIN)/uv
	$(BIN)/python scripts/lock.py

$(BIN)/uv:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Gazemark needs Python 3.11+: set PYTHON.")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv==0.14.0

.venv/run.stamp: requirements/run.txt pyproject.toml client/pyproject.toml scripts/install_torch.py | $(BIN)/uv
	@echo "Installing Python packages into .venv"
	$(UV) pip install --python .venv --no-deps --requirement requirements/run.txt --editable . --editable client
	$(BIN)/python scripts/install_torch.py
	touch $@

.venv/dev.stamp: requirements/dev.txt .venv/run.stamp
	$(UV) pip install --python .venv --no-deps --requirement requirements/dev.txt
	touch $@

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	cd frontend && npm ci

$(FRONT_END): frontend/node_modules/.package-lock.json $(FRONT_END_SOURCES)
	cd frontend && npm run --silent build
