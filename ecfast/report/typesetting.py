"""Turns any text into LaTeX that pdflatex takes with no package, and estimates how wide it is."""

import re
import unicodedata

from ecfast.report.grid import Math, Text, printable

_SYMBOLS = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "\\": r"\textbackslash{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the end of a row, these two would be read as its options.
    "[": "{[}",
    "*": "{*}",
    # After ! or ?, it would make a Spanish mark.
    "`": "{}`",
    "\N{MICRO SIGN}": r"$\mu$",
    "\N{MINUS SIGN}": "$-$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{MIDDLE DOT}": r"$\cdot$",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
    "\N{LESS-THAN OR EQUAL TO}": r"$\le$",
    "\N{GREATER-THAN OR EQUAL TO}": r"$\ge$",
    "\N{SECTION SIGN}": r"$\mathsection$",
    "\N{EN DASH}": "--",
    "\N{EM DASH}": "---",
    "\N{LEFT SINGLE QUOTATION MARK}": "{}`",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "\N{LEFT DOUBLE QUOTATION MARK}": "{}``",
    "\N{RIGHT DOUBLE QUOTATION MARK}": "''",
    "\N{HORIZONTAL ELLIPSIS}": r"\dots{}",
}
_SYMBOLS |= {
    letter: f"\\{name}{{}}"
    for letter, name in zip(
        "ßæÆœŒøØłŁ", ("ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L"), strict=True
    )
}
_SYMBOLS |= {each: f"$^{{{digit}}}$" for digit, each in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
_SYMBOLS |= {each: f"$_{{{digit}}}$" for digit, each in enumerate("₀₁₂₃₄₅₆₇₈₉")}
# The Greek letters that LaTeX names. Unicode spells one of them "lamda".
_SYMBOLS |= {
    letter: f"$\\{spell(unicodedata.name(letter).split()[-1].replace('LAMDA', 'LAMBDA'))}$"
    for letters, spell in (("αβγδεζηθικλμνξπρστυφχψω", str.lower), ("ΓΔΘΛΞΠΣΦΨΩ", str.title))
    for letter in letters
}
# By the combining character: the accents that LaTeX's default fonts have.
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_MARKS = {"\N{DAGGER}": r"\dagger", "\N{DOUBLE DAGGER}": r"\ddagger"}
_MARKS |= {"\N{SECTION SIGN}": r"\mathsection", "*": r"\ast"}
MARK_WIDTH = 0.5

# The widths of Computer Modern's characters in ems, rounded up within each class.
_WIDTHS = {
    character: width
    for characters, width in (
        ("il.,:;!'`[]|", 0.28),
        (" -fj", 0.335),
        ("()Irst", 0.395),
        ("cez", 0.445),
        ('0123456789ago/$*?{}\\^~"J', 0.515),
        ("bdhknpquvxyS", 0.56),
        ("wABCEFLPTZ_", 0.75),
        ("DGHKNOQRUVXY&+=<>@", 0.79),
        ("m%#", 0.835),
        ("M", 0.92),
        ("W", 1.03),
    )
    for character in characters
}
_ACCENTED_WIDTH = 0.8


def _character(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character.isascii():
        return character
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(accents) == 1 and accents[0] in _ACCENTS:
        return f"\\{_ACCENTS[accents[0]]}{{{letter}}}"
    # No default font has it. Its number keeps two names distinct, which a question mark would not.
    return f"{{[}}U+{ord(character):04X}]"


def _word(word: str, room: float | None) -> str:
    pieces = [_character(character) for character in word]
    if room is not None and width_of(word) > room:
        return r"\allowbreak{}".join(pieces)
    # Two hyphens would join into a dash.
    return "".join(
        "{}-" if word[at - 1 : at + 1] == "--" else piece for at, piece in enumerate(pieces)
    )


def _escaped(text: str, room: float | None) -> str:
    words = unicodedata.normalize("NFC", printable(text)).split(" ")
    return " ".join(_word(word, room) for word in words)


def typeset(text: Text, *, room: float | None = None) -> str:
    """Escape text and set its formulas. A word that is wider than `room` ems may break anywhere."""
    parts = [text] if isinstance(text, str) else text
    return "".join(
        f"${each.latex}$" if isinstance(each, Math) else _escaped(each, room) for each in parts
    )


def superscript(marks: str) -> str:
    return f"$^{{{''.join(_MARKS[mark] for mark in marks)}}}$" if marks else ""


def _width(character: str) -> float:
    if character in _WIDTHS:
        return _WIDTHS[character]
    spelled = _character(character)
    return 0.6 * len(spelled) if "U+" in spelled else _ACCENTED_WIDTH


def width_of(text: Text) -> float:
    """Estimate the width of text on one line, in ems, erring on the wide side."""
    parts = [text] if isinstance(text, str) else text
    total = 0.0
    for each in parts:
        if isinstance(each, Math):
            # An exponent's digits are smaller, and its caret is not set.
            exponents = "".join(re.findall(r"\^(\d+)", each.plain))
            total += 0.42 * len(exponents) + width_of(re.sub(r"\^\d+", "", each.plain))
        else:
            total += sum(map(_width, printable(each)))
    return total
