PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: run test lint install docs bench

run: $(READY)  ## Open the dashboard
	$(BIN)/foodrisk serve

test: $(READY)  ## Browser tests are skipped if no Chromium is found
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(READY)

docs: $(READY)  ## Rewrite docs/evaluation.md from checkpoints/evaluation
	$(BIN)/python -m core.evaluation.report

bench: $(READY)  ## The benchmarks that need no data; see docs/benchmarks.md for the others
	$(BIN)/python -m benchmarks.answers
	$(BIN)/python -m benchmarks.screening

$(READY): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	$(BIN)/pip install --no-deps -e .
	touch $@
