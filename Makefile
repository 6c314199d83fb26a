PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
# Relative, since make cannot have a space in a target's name.
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
BUNDLE := mdswidget/display/static/widget.js

.PHONY: lab test lint benchmark site wasm reference browser

lab: .venv/lab.done $(BUNDLE)
	$(BIN)/python -m jupyterlab --allow-root notebooks/01-quick-start.ipynb

test: lint browser
	cd js && npm test
	$(BIN)/python -m pytest -n 2 --dist loadgroup

lint: .venv/test.done $(BUNDLE)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd js && npm run check

benchmark: .venv/benchmark.done $(BUNDLE) browser
	$(BIN)/python -m benchmarks $(ARGS)

site: .venv/test.done $(BUNDLE)
	$(BIN)/python -m tools.site

wasm: .venv/test.done
	$(BIN)/python -m tools.kernels

reference: .venv/test.done
	$(BIN)/python -m docs.reference

# The tests drive the Chromium on PATH. If there is none: Debian's for root, or Playwright's own.
browser: .venv/test.done
	@if command -v chromium || command -v chromium-browser; then :; \
	elif [ "$$(id -u)" = 0 ] && grep -qx ID=debian /etc/os-release; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
			--no-install-recommends chromium fonts-dejavu-core fonts-liberation >/dev/null; \
	else $(BIN)/playwright install chromium; fi

$(BIN)/python:
	"$(PYTHON)" -m venv .venv

.PRECIOUS: .venv/%.done
.venv/%.done: pyproject.toml js/package-lock.json | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

$(BUNDLE): $(shell find js/src -type f)
	cd js && npm run build
