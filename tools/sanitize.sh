#!/usr/bin/env bash
# Runs the tests of native code under AddressSanitizer and UBSan. Needs gcc.
# Usage: sanitize.sh BIN, where BIN is the bin folder of the development environment.
set -euo pipefail
cd "$(dirname "$0")/.."

python="$1/python"
target="$PWD/build/sanitized"
# Instrumented kernels are slow to compile, so only those that most tests take are built ahead.
curves=$(cd tests && "$python" -c "from specimens import SAMPLE as S; print(*sorted({'glv174', *S}), sep=',')")
export CC="gcc -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
# Python never frees everything, and Sage installs its own signal handlers.
export ASAN_OPTIONS=detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0

rm -rf "$target/site"
"$python" -m pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation \
    --target "$target/site" --config-settings build-dir="$target/build" \
    --config-settings setup-args=-Dkernels="$curves" .

# Python itself is not instrumented, so the runtime is loaded first. CC stays set, so that the
# kernels that the tests compile are instrumented too.
LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)"
MESONPY_EDITABLE_SKIP="$(printf '%s:' "$PWD"/build/cp*)"
export LD_PRELOAD MESONPY_EDITABLE_SKIP PYTHONMALLOC=malloc PYTHONSAFEPATH=1 PYTHONPATH="$target/site"
"$python" -c "import ecfast._ext.table as table; assert b'__asan_' in open(table.__file__, 'rb').read()"

# The sanitizer holds freed memory back, which the tests of memory use would read as a leak.
run=("$python" -m pytest -n 2 --capture=sys -k "not leak and not memory and not ranges")
if [ -n "${ECFAST_TEST_ALL:-}" ]; then
    "${run[@]}" tests/{arithmetic,eac,custom,ladders} tests/codegen/test_*fields.py tests/formats/test_points.py
else
    "${run[@]}" tests/arithmetic/test_{batches,points,kernels,mixed}.py \
        tests/arithmetic/test_exhaustive.py::test_every_sum tests/eac/test_multiplication.py \
        tests/ladders tests/arithmetic/test_decoding.py::test_{points_of_every_kind_of_field,a_root_is_found_however_often_two_divides} \
        tests/arithmetic/test_sums.py::test_{sums_on_the_catalogue,precomputed_points_of_the_catalogue}
fi
