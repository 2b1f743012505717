PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: run test check lint wheel

run: $(READY)
	@$(BIN)/firth $(ARGS)

test: $(READY)
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

wheel: $(READY)
	.ci/check-wheel $(BIN)/python

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "firth needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q engine tui
	@touch $@
