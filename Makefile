PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint install docs

demo: .venv/installed
	$(BIN)/citance demo $(if $(PAPERS),"$(PAPERS)")

test: lint
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

docs: .venv/installed
	$(BIN)/python docs/write_commands.py

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Citance into .venv; the first time takes a few minutes."
	$(PIP) --editable .
	@$(BIN)/python -m compileall -q src
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Citance and its test tools into .venv; the first time takes a few minutes."
	$(PIP) --editable ".[dev,elasticsearch,pyserini]"
	@$(BIN)/python -m compileall -q src
	@touch $@ .venv/installed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Citance needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
