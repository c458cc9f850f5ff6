PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
SUDO := $(if $(filter 0,$(shell id -u)),,sudo -n)

.PHONY: demo test lint install docs browser

demo: .venv/installed
	$(BIN)/citance demo $(if $(PAPERS),"$(PAPERS)")

test: lint browser
	$(BIN)/pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The pages are tested in Chromium. Where it cannot be installed, those tests say so.
browser:
	@{ command -v chromium || command -v chromium-browser || command -v google-chrome; } > /dev/null || ! command -v apt-get > /dev/null || { \
		$(SUDO) apt-get update -qq; $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium > /dev/null; \
	} || echo "Install Chromium to test the pages."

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
