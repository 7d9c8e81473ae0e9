PYTHON ?= python3
PARTS = ising nuts learning
BIN = .venv/bin

.PHONY: lab test test-browser validate refresh site benchmark benchmark-peers

# Open the course. Options for Jupyter go in ARGS, as in `make lab ARGS=--port=9999`.
lab: .venv/course
	$(BIN)/mclib lab notebooks --allow-root $(ARGS)

test: .venv/tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m pytest

test-browser: .venv/tests
	$(BIN)/python -m pytest tests -m "browser and not validate"

validate: .venv/tests
	$(BIN)/python -m pytest tests -m validate -s

# Store fresh outputs in every notebook, or in some: `make refresh CHAPTERS="05 06"`.
refresh: .venv/tests
	$(BIN)/python -m tests.refresh $(CHAPTERS)

site: .venv/tests
	$(BIN)/python -m sphinx --fail-on-warning --fresh-env -c docs -d build/doctrees . build/site

benchmark: .venv/tests
	$(BIN)/python -m benchmarks.library
	$(BIN)/python -m benchmarks.scaling
	$(BIN)/python -m benchmarks.commands
	$(BIN)/python -m benchmarks.chapters
	$(BIN)/python -m benchmarks.labs

# All three comparisons, or some: `make benchmark-peers PARTS=nuts`.
benchmark-peers: .venv/tests .venv-peers/ready
	for part in $(PARTS); do \
	  MCLIB_PROGRESS=0 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.$$part .venv-peers/bin/python || exit; \
	done

.venv-peers/ready: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/python -m pip install -r benchmarks/peers.txt
	touch $@

.venv/course: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -e .
	touch $@

.venv/tests: .venv/course
	$(BIN)/python -m pip install -e ".[test]"
	touch $@
