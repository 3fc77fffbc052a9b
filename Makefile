PYTHON ?= python3
VENV ?= .venv
OUT ?= out
FUZZ_INPUTS ?= 20000

BIN := $(abspath $(VENV))/bin
INSTALL := $(PYTHON) tools/install.py
# JupyterLab is large, so only `make notebook` installs it.
EXTRAS := passagemath cluster devices test lint bench
CHECK_PYTHON := $(PYTHON) -c "import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and 'Sage has wheels for Python 3.11 to 3.14 only; set PYTHON to one of those')"
PYTEST := "$(BIN)/pytest" -n 2
QUICK := "not slow and not tools and not install"
export PATH := $(BIN):$(PATH)
# Sage is installed without bytecode, so every process would otherwise compile it again.
unexport PYTHONDONTWRITEBYTECODE
# Importing an editable ecfast runs ninja. Under `make --jobs`, these flags would send it to a
# jobserver that it cannot reach, and an old meson-python would show the error on every import.
unexport MAKEFLAGS

.PHONY: run test lint bench notebook install clean
.PHONY: fuzz check-slow check-tools check-sanitizers check-installs check-conda check-lowest
.PHONY: check-all

run: $(VENV)/runnable
	"$(BIN)/curvesearch" design --security 128 --out "$(OUT)" --force

test: install
	$(PYTEST) -m $(QUICK)

# import-linter must see the source folders, not the editable install's view of them.
lint: install
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/cython-lint" ext/*.p[xy][dx] ext/*/*.p[xy][dx]
	"$(BIN)/mypy"
	MESONPY_EDITABLE_SKIP="$$(printf '%s:' "$(CURDIR)"/build/cp*)" "$(BIN)/lint-imports"

# The peers need cargo and Maven, and the devices their tools. A row that lacks one is left out.
bench: install
	"$(BIN)/python" benchmarks/native_peers.py
	"$(BIN)/python" benchmarks/speed.py
	"$(BIN)/python" benchmarks/exports.py
	"$(BIN)/python" benchmarks/java.py
	"$(BIN)/python" benchmarks/devices.py
	"$(BIN)/python" benchmarks/predictions.py
	"$(BIN)/python" benchmarks/searches.py
	"$(BIN)/python" benchmarks/designs.py
	"$(BIN)/python" benchmarks/loading.py

notebook: install
	$(INSTALL) "$(VENV)" notebook --kernels all
	"$(BIN)/jupyter" lab notebooks

fuzz: install
	ECFAST_FUZZ=$(FUZZ_INPUTS) ECFAST_FUZZ_SEED=$${ECFAST_FUZZ_SEED:-$$(date +%s)} \
		$(PYTEST) tests/formats/test_fuzz.py tests/arithmetic/test_random_curves.py

check-slow: install
	$(PYTEST) -m slow

check-tools: install
	$(PYTEST) -m tools

check-sanitizers: install
	tools/sanitize.sh "$(BIN)"

check-installs: install
	$(PYTEST) -m install

check-conda:
	tools/conda.sh -m $(QUICK)

# The linters are left out: they need a later rich than ecfast does.
check-lowest:
	$(INSTALL) build/lowest $(filter-out lint,$(EXTRAS)) --kernels all --lowest
	PATH="$(CURDIR)/build/lowest/bin:$$PATH" build/lowest/bin/pytest -n 2 -m $(QUICK)

check-all: export ECFAST_TEST_ALL = 1
# These two vary the environment, not the curve, so they keep to the usual sample.
check-conda check-lowest: export ECFAST_TEST_ALL =
check-all: lint test check-slow check-tools check-sanitizers check-installs fuzz check-conda check-lowest

# The install is editable: importing ecfast rebuilds whatever has changed. It reads bytecode but
# writes none, and compiling the source takes half of each import.
install: $(VENV)/installed
	@"$(BIN)/python" -m compileall -q ecfast curvesearch
	@"$(BIN)/python" -c "import ecfast"

# Only what the main job needs. It compiles the kernels that it uses as it goes.
$(VENV)/runnable: pyproject.toml
	@$(CHECK_PYTHON)
	$(INSTALL) "$(VENV)" passagemath bench
	@touch "$@"

# With the development tools, and the catalogue's kernels as the wheel has them.
$(VENV)/installed: pyproject.toml
	@$(CHECK_PYTHON)
	$(INSTALL) "$(VENV)" $(EXTRAS) --kernels all
	@touch "$(VENV)/runnable" "$@"

clean:
	rm -rf build "$(VENV)"
