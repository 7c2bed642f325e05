PYTHON ?= python3
REPO ?= .
PORT ?= 7687

BIN := .venv/bin
FULL := .venv-full/bin

.PHONY: wiki test test-full lint neo4j docs

# Build the wiki of REPO, a path or a git URL, and serve it.
wiki: .venv/installed
	$(BIN)/wikigen build "$(REPO)" --serve $(FLAGS)

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(FLAGS)

# The tests that need torch or a real language model. Their environment takes several GB.
test-full: .venv-full/installed
	$(FULL)/python -m pytest -m full $(FLAGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A real Neo4j in the foreground: on loopback, without authentication, without Docker.
neo4j:
	@tests/support/neo4j_server/run.sh $(PORT) .cache/neo4j-$(PORT)

# The references in docs/ that are made from the code.
docs: .venv/installed-dev
	$(BIN)/python -m tests.support.references

# $(call install,FOLDER,PACKAGE): a new venv's pip may be too old to resolve these quickly.
install = @echo "Installing into $(1); the first time, this takes a few minutes." \
	&& $(PYTHON) -m venv $(1) && $(1)/bin/python -m pip install --quiet --upgrade pip \
	&& $(1)/bin/python -m pip install --quiet --editable $(2) && touch $@

.venv/installed: pyproject.toml
	$(call install,.venv,.)

.venv/installed-dev: pyproject.toml
	$(call install,.venv,".[dev]") .venv/installed

.venv-full/installed: pyproject.toml
	$(call install,.venv-full,".[dev-full]")
