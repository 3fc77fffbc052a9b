"""The experiments on an emulated Cortex-M4. Instructions are exact, so the claims are judged."""

import re

import pytest

from ecfast.errors import VerificationError
from ecfast.papers import eac_memory, oef_device, oef_inversions

pytestmark = pytest.mark.tools


def measured(rows):
    """Give what each row computed, by its item without the processor."""
    return {each.item.removesuffix(", on a Cortex-M4"): each.computed for each in rows}


def number(text):
    return float(re.match(r"-?[\d,.]+", text)[0].replace(",", ""))


def test_a_chain_takes_the_least_stack():
    *stacks, verdict = measured(eac_memory.timings()).values()
    assert len(stacks) == 5 and all(map(number, stacks))
    assert verdict.startswith("EAC, with ")


def test_mixed_coordinates_and_bp_win_as_the_paper_says():
    rows = measured(oef_device.timings())
    assert len(rows) == 13 and all(map(number, rows.values()))
    assert number(rows["saved by mixed coordinates"]) > 0


def test_a_wrong_inverse_is_an_error(monkeypatch):
    monkeypatch.setattr(oef_inversions, "_IM", oef_inversions._IM.replace("P - ALPHA", "ALPHA"))
    with pytest.raises(VerificationError, match="the inversion im disagrees with Sage"):
        oef_inversions.instructions("im")
