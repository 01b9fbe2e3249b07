# Each target does all its own set-up, into .venv.
PYTHON ?= $(firstword $(foreach name,python3.13 python3.12 python3.11 python3,$(shell $(name) -c 'import sys; sys.version_info >= (3, 11) and print(sys.executable)' 2>/dev/null)))
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --constraints constraints.txt
export PATH := $(CURDIR)/$(BIN):$(PATH):/usr/sbin

.PHONY: demo stack test lint install develop check-wheel check-deploy constraints

demo: install ## Build the bundled sample and serve it
	$(BIN)/locdb demo --port $(PORT)

stack: install ## The same, with a local Elasticsearch
	$(BIN)/locdb with-search demo --port $(PORT)

test: lint ## Every check, against a real PostgreSQL, Elasticsearch, Chromium and nginx
	scripts/install-programs mmseqs chromium nginx
	$(BIN)/pytest

lint: develop
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed ## Only the set-up: .venv/bin/locdb and MMseqs2
	scripts/install-programs mmseqs

develop: .venv/developing

check-wheel: install ## Install the wheel outside the checkout and use it; FROM=git installs from the git URL
	scripts/check-package $(FROM)

check-deploy: install ## Validate deploy/ with each file's own checker
	scripts/check-deploy

constraints: $(BIN)/uv ## Pin the dependencies anew; UPGRADE=--upgrade takes the latest versions
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt $(UPGRADE)

$(BIN)/uv:
	@test -n "$(PYTHON)" || { echo "locdb needs Python 3.11 or later: make PYTHON=/path/to/python"; exit 1; }
	scripts/make-venv "$(PYTHON)"

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/developing: .venv/installed
	$(INSTALL) --editable '.[dev]'
	touch $@
