"""The ladders of docs/ladders.md, so that the tests run what users copy."""

import re
from functools import cache
from pathlib import Path

_PAGE = (Path(__file__).parent.parent.parent / "docs/ladders.md").read_text("utf-8")
SOURCES = {
    re.search(r"@ecfast.ladder.*\ndef (\w+)", code)[1]: code
    for code in re.findall(r"```python\n(.*?)```", _PAGE, re.S)
}


@cache
def example(name):
    """Its definitions run, and not the checks after them."""
    names = {}
    exec(SOURCES[name].rpartition("\n\n\n")[0], names)
    return names[name]
