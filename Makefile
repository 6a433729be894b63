export RASA_TELEMETRY_ENABLED = false

# uv from the PATH, or else a copy of its own in .venv-tools.
UV := $(shell uv --version >/dev/null 2>&1 && echo uv || echo .venv-tools/bin/uv)

.PHONY: chat test test-quick lint install

chat: install
	@.venv/bin/firsttrip shell $(ARGS)

# The two workers fill the cores, and further threads would only spin.
test test-quick: export OMP_NUM_THREADS = 1
test test-quick: export OPENBLAS_NUM_THREADS = 1

test: install
	.venv/bin/pytest --numprocesses 2 --dist loadgroup $(ARGS)

test-quick: install
	.venv/bin/pytest --numprocesses 2 --dist loadgroup -m "not slow" $(ARGS)

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache

install: .venv/installed

.venv/installed: pyproject.toml
	@$(UV) --version >/dev/null 2>&1 || python3 -m pip install --quiet --target .venv-tools uv
	@test -x .venv/bin/python || $(UV) venv --python 3.10 .venv
	$(UV) pip install --quiet --compile-bytecode --python .venv/bin/python --editable '.[dev]'
	@touch $@
