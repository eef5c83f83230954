PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
PYTEST := .venv/bin/pytest --numprocesses=auto --dist=worksteal
DEMO_TEST := src/slices/ActivateShift/ActivateShift.test.ts
DEMO_RESULT := .slices-example/Restaurant Management/activateshift/code-slice.json

.PHONY: demo test test-fast test-lowest lint bench npm-package

# Works on a copy, because analyze writes into the model. check exits 1 here: the example drifts on purpose.
demo: .venv/.installed
	@set -e; \
	copy=$$(mktemp -d); trap 'rm -rf "$$copy"' EXIT; \
	mkdir -p "$$copy/fixtures/restaurant"; \
	cp -R .slices-example "$$copy"; \
	cd fixtures/restaurant; \
	cp -R src package.json tsconfig.json slicedrift.toml "$$copy/fixtures/restaurant"; \
	cd "$$copy/fixtures/restaurant"; \
	printf '\n$$ slicedrift analyze $(DEMO_TEST)\n'; \
	"$(BIN)/slicedrift" analyze $(DEMO_TEST); \
	printf '\n$$ cat "../../$(DEMO_RESULT)"\n'; \
	cat "../../$(DEMO_RESULT)"; \
	printf '\n$$ slicedrift check\n'; \
	"$(BIN)/slicedrift" check || [ $$? -eq 1 ]

test: .venv/.installed-dev
	$(PYTEST)

test-fast: .venv/.installed-dev
	$(PYTEST) --fast

test-lowest: .venv-lowest/.installed
	.venv-lowest/bin/pytest --numprocesses=auto --dist=worksteal --fast

lint: .venv/.installed-dev
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

# ONLY names some of the benchmarks, such as ONLY="one_file whole".
bench: .venv/.installed-dev
	cd tests/tools && npm ci --silent --no-audit --no-fund
	.venv/bin/python -m benchmarks.run $(ONLY)

# The launcher, and the program for this platform: see docs/npm.md.
npm-package: .venv/.installed-npm
	.venv/bin/python npm/build.py dist/npm

# pip stands for the whole environment: a venv that failed halfway has a python, but no pip.
.venv/bin/pip .venv-lowest/bin/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(@:/bin/pip=)

.venv/.installed: pyproject.toml | .venv/bin/pip
	.venv/bin/pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/.installed-npm: pyproject.toml | .venv/bin/pip
	.venv/bin/pip install --quiet --disable-pip-version-check -e '.[npm]'
	@touch .venv/.installed $@

.venv/.installed-dev: pyproject.toml | .venv/bin/pip
	.venv/bin/pip install --quiet --disable-pip-version-check -e '.[dev]'
	@touch .venv/.installed $@

# In two steps, because some test tools ask for a newer rich or filelock than slicedrift does.
.venv-lowest/.installed: pyproject.toml tests/tools/lowest_versions.py | .venv-lowest/bin/pip
	.venv-lowest/bin/pip install --quiet --disable-pip-version-check -e '.[dev]'
	.venv-lowest/bin/python tests/tools/lowest_versions.py > .venv-lowest/lowest.txt
	.venv-lowest/bin/pip install --quiet --disable-pip-version-check --no-warn-conflicts --only-binary=:all: -r .venv-lowest/lowest.txt
	@touch $@
