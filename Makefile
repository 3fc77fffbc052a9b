PYTHON ?= python3
VENV ?= .venv
OUT ?= out

BIN := $(abspath $(VENV))/bin
PIP := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
export PATH := $(BIN):$(PATH)

.PHONY: run test lint bench install clean

run: install
	"$(BIN)/curvesearch" design --security 128 --family j0 --out "$(OUT)" --force

test: install
	"$(BIN)/pytest" -n 2

# import-linter must see the source folders, not the editable install's view of them.
lint: install
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/cython-lint" ext/*.p[xy][dx] ext/*/*.p[xy][dx]
	"$(BIN)/mypy"
	MESONPY_EDITABLE_SKIP="$$(printf '%s:' "$(CURDIR)"/build/*)" "$(BIN)/lint-imports"

bench: install
	"$(BIN)/python" benchmarks/speed.py

# The install is editable: importing ecfast rebuilds whatever has changed.
install: $(VENV)/installed
	@"$(BIN)/python" -c "import ecfast"

$(VENV)/installed: pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'ecfast needs Python 3.11 or later; set PYTHON')"
	$(PYTHON) -m venv "$(VENV)"
	@echo "Installing Sage and the other requirements, then building; this takes a few minutes."
	"$(BIN)/python" tools/requirements.py > "$(VENV)/requirements.txt"
	$(PIP) --requirement "$(VENV)/requirements.txt" ninja
	$(PIP) --no-build-isolation --no-deps --editable .
	touch "$@"

clean:
	rm -rf build "$(VENV)"
