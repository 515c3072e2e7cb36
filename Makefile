PYTHON ?= python3
BIN := .venv/bin

.PHONY: run site test test-oldest lint bench

run: .venv/installed
	$(BIN)/descentlab $(ARGS)

site: .venv/installed
	$(BIN)/descentlab site build/site $(ARGS)
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory build/site 8000

test: .venv/installed-test .venv/tried-test-tools
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

# The tests, with each dependency at the lower bound that pyproject.toml declares.
test-oldest:
	$(PYTHON) -m venv --clear .venv-oldest
	sed -n '/^dependencies/,/^]/s/^ *"\(.*\)>=\([^,"]*\).*/\1==\2/p' pyproject.toml > .venv-oldest/bounds.txt
	.venv-oldest/bin/pip install --quiet --constraint .venv-oldest/bounds.txt -e '.[test]'
	.venv-oldest/bin/pytest -n 2 --dist loadfile $(ARGS)

lint: .venv/installed-lint node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --num-workers 2
	$(BIN)/lint-imports
	npx eslint --config .ci/eslint.config.js core pages benchmarks tests
	npx prettier --check '{core,pages,benchmarks,tests}/**/*.{js,css}'

bench: .venv/installed-test .venv/installed-torch
	$(BIN)/python -m benchmarks $(ARGS)

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Python 3.15 or later is needed")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	@touch $@

# What some tests need, where it is a small download. On Linux, plain PyTorch brings gigabytes of CUDA.
.venv/tried-test-tools: .venv/installed-test
	@$(MAKE) --quiet node_modules/.package-lock.json 2>/dev/null || true
	@[ "$$(uname)" = Linux ] || $(MAKE) --quiet .venv/installed-torch 2>/dev/null || true
	@touch $@

# For CI: uv installs all of this in a fraction of pip's time.
.venv/installed-all: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python -e '.[test,lint,torch]'
	@touch .venv/installed .venv/installed-test .venv/installed-lint .venv/installed-torch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --no-compile -e '.[$*]'
	@touch $@

node_modules/.package-lock.json: package.json
	npm install --no-package-lock --no-audit --no-fund
	@touch $@
