PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install

install: .venv/installed

.venv/core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e '.[search,serve,mcp]'
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile -e '.[all,dev]'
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
