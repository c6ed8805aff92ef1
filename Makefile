PYTHON ?= python3
CORES ?= all
DATA ?= ../shared/data
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: setup run test lint bench docs parameters

setup: .venv/installed

run: setup
	.venv/bin/snakemake --cores $(CORES)

test: lint
	.venv/bin/pytest --numprocesses 2 --dist loadfile

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/snakefmt --check Snakefile workflow/rules
	.venv/bin/snakemake --lint

bench: setup
	.venv/bin/python -m tests.benchmarks results/benchmarks.csv $(ONLY)

parameters: setup
	.venv/bin/python -m popflow.benchmark.learn $(DATA) $(ONLY)

docs: setup
	.venv/bin/python docs/reference.py

.venv/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "popflow needs Python 3.11+: set PYTHON=...")'
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --requirement envs/requirements.txt --editable .
	touch $@
