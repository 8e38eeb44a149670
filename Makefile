PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint pins

demo: .venv/running
	$(BIN)/navlab demo $(ARGS)

test: .venv/developing
	$(BIN)/pytest -n 2 $(ARGS)

lint: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins every dependency that pyproject.toml names, for every platform. Needs uv.
pins:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --extra s3 --no-header --no-annotate \
		pyproject.toml -o requirements.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/running: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c requirements.txt -e .
	touch $@

.venv/developing: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c requirements.txt -e '.[dev,s3]'
	touch $@ .venv/running
