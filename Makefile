PYTHON ?= python3
BIN := .venv/bin
RUNNABLE := .venv/.runnable
READY := .venv/.installed

.PHONY: run test lint install docs bench

run: $(RUNNABLE)  ## Open the dashboard, installing only what answering needs
	$(BIN)/foodrisk serve

test: $(READY)  ## Browser tests are skipped if no Chromium is found
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(READY)  ## Everything, with torch and the tools for training and testing

docs: $(READY)  ## Rewrite docs/evaluation.md and the README's figures from checkpoints/evaluation
	$(BIN)/python -m core.pipeline.report

bench: $(READY)  ## The speed targets; see docs/benchmarks.md for the other benchmarks
	$(BIN)/python -m compileall -q core dashboard  # as installing does
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.sessions
	$(BIN)/python -m benchmarks.descriptions
	$(BIN)/python -m benchmarks.batches
	$(BIN)/python -m benchmarks.answers

$(RUNNABLE): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	$(BIN)/pip install --no-deps -e .
	touch $@

$(READY): $(RUNNABLE) requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@
