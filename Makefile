PYTHON ?= python3
VENV ?= .venv
OUT ?= out
FUZZ_INPUTS ?= 20000

BIN := $(abspath $(VENV))/bin
PIP := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
PYTEST := "$(BIN)/pytest" -n 2
export PATH := $(BIN):$(PATH)

.PHONY: run test lint bench notebook install clean
.PHONY: fuzz check-tools check-sanitizers check-installs check-conda check-all

run: install
	"$(BIN)/curvesearch" design --security 128 --family j0 --out "$(OUT)" --force

test: install
	$(PYTEST)

# import-linter must see the source folders, not the editable install's view of them.
lint: install
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/cython-lint" ext/*.p[xy][dx] ext/*/*.p[xy][dx]
	"$(BIN)/mypy"
	MESONPY_EDITABLE_SKIP="$$(printf '%s:' "$(CURDIR)"/build/cp*)" "$(BIN)/lint-imports"

bench: install
	"$(BIN)/python" benchmarks/speed.py
	"$(BIN)/python" benchmarks/predictions.py
	"$(BIN)/python" benchmarks/searches.py

notebook: install
	"$(BIN)/python" tools/requirements.py notebook | $(PIP) --requirement /dev/stdin
	"$(BIN)/jupyter" lab notebooks

fuzz: install
	ECFAST_FUZZ=$(FUZZ_INPUTS) ECFAST_FUZZ_SEED=$${ECFAST_FUZZ_SEED:-$$(date +%s)} \
		$(PYTEST) tests/formats/test_fuzz.py tests/arithmetic/test_random_curves.py

check-tools: install
	$(PYTEST) -m tools

check-sanitizers: install
	tools/sanitize.sh "$(BIN)"

check-installs: install
	$(PYTEST) -m install

check-conda:
	tools/conda.sh

check-all: export ECFAST_TEST_ALL = 1
check-all: lint test check-tools check-sanitizers check-installs fuzz check-conda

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
