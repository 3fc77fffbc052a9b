"""The registry of targets. Each is one object in one file, and serves `codegen/contract.py`."""

from ecfast.codegen.contract import Target
from ecfast.codegen.targets import (
    avx2_lanes,
    cortex_m,
    generic,
    ifma_lanes,
    portable,
    radix29,
    x86_64,
    x86_64_vpclmul,
)
from ecfast.errors import require_choice

# The fastest come first: a default is the first that takes the options and runs here.
TARGETS: tuple[Target, ...] = (
    ifma_lanes.TARGET,
    avx2_lanes.TARGET,
    x86_64_vpclmul.TARGET,
    x86_64.TARGET,
    portable.TARGET,
    radix29.TARGET,
    generic.TARGET,
    cortex_m.M4,
    cortex_m.M0,
)

_BY_BACKEND = {target.backend: target for target in TARGETS if target.lanes == 1}
# Those whose kernels can run on this machine, and those that can be exported as C.
BACKENDS = tuple(name for name, target in _BY_BACKEND.items() if not target.is_export_only)
EXPORT_BACKENDS = tuple(name for name, target in _BY_BACKEND.items() if target.is_compiled)


def target_named(backend: str) -> Target:
    """Give the single-lane target of the back end that a user names."""
    require_choice(backend, tuple(_BY_BACKEND), "the back end")
    return _BY_BACKEND[backend]
