PYTHON ?= python3
BIN := .venv/bin
# The tested release, for the paper's methods and training. CONTRIBUTING.md says how to get its CPU build on Linux.
TORCH := torch==2.13.0

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/groupfaq demo

test: .venv/installed-dev
	command -v chromium >/dev/null || $(BIN)/playwright install chromium
	$(BIN)/pytest -q

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install $(TORCH)
	$(BIN)/pip install -e '.[dev]'
	touch $@
