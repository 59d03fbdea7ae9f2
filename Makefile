PYTHON ?= python3
BIN := .venv/bin
# In this mode, a clone named `scanner` does not shadow the package from its parent folder.
INSTALL := $(BIN)/pip install --quiet --config-settings editable_mode=compat --editable

.PHONY: demo test lint install

install: .venv/installed

.venv/core: pyproject.toml
	@echo 'Installing into .venv. PyTorch takes a minute or two.'
	$(PYTHON) -m venv .venv
	$(INSTALL) '.[search,serve,mcp]'
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) '.[all,dev]' --no-compile
	touch $@ .venv/core

demo: .venv/core
	$(BIN)/scanner ask "What is the capital of Peru?"
	$(BIN)/scanner ask "How many people live in the largest city in Japan?"
	$(BIN)/scanner ask "What are the capitals of the countries that border Spain?"
	$(BIN)/scanner ask "Which countries in South America do not border Brazil?"
	$(BIN)/scanner ask "Which cities in Italy have over 800,000 inhabitants?"
	@echo
	@echo 'Ask your own:  $(BIN)/scanner ask "Which countries use the euro?"'
	@echo 'Or at a prompt: $(BIN)/scanner ask'

test: install
	$(BIN)/pytest -n 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
