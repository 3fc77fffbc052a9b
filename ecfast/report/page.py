"""A self-contained HTML page."""

from base64 import b64encode
from html import escape

from ecfast.report.table import Table

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; width: 100%; font-size: 14px; }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #ddd; vertical-align: top; }
td:last-child { overflow-wrap: anywhere; }
pre { background: #f4f4f4; padding: .8rem; overflow-x: auto; }
img { max-width: 100%; }
"""


class Page:
    def __init__(self, title: str) -> None:
        self._title = escape(title)
        self._parts = [f"<h1>{self._title}</h1>"]

    def section(self, heading: str, text: str) -> None:
        self._parts.append(f"<h2>{escape(heading)}</h2>\n<p>{escape(text)}</p>")

    def code(self, text: str) -> None:
        self._parts.append(f"<pre>{escape(text)}</pre>")

    def table(self, table: Table) -> None:
        self._parts.append(table.to_html())

    def png(self, data: bytes, description: str) -> None:
        source = f"data:image/png;base64,{b64encode(data).decode()}"
        self._parts.append(f'<img alt="{escape(description)}" src="{source}">')

    def html(self) -> str:
        head = f'<meta charset="utf-8">\n<title>{self._title}</title>\n<style>{_STYLE}</style>'
        body = "\n".join(self._parts)
        content = f"<head>\n{head}\n</head>\n<body>\n{body}\n</body>"
        return f'<!DOCTYPE html>\n<html lang="en">\n{content}\n</html>\n'
