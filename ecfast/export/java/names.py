"""The names that an exported class may have."""

import re

from ecfast.errors import InvalidValueError, excerpt

# The keywords and literals, and the words that later versions of Java forbid as a type's name.
_RESERVED = re.compile(
    "_|abstract|assert|boolean|break|byte|case|catch|char|class|const|continue|default|do|double|"
    "else|enum|extends|false|final|finally|float|for|goto|if|implements|import|instanceof|int|"
    "interface|long|native|new|null|package|permits|private|protected|public|record|return|sealed|"
    "short|static|strictfp|super|switch|synchronized|this|throw|throws|transient|true|try|var|"
    "void|volatile|while|yield"
)
# The classes of java.lang that the code names. A class of the same name would hide one.
USED_CLASSES = ("Character", "IllegalArgumentException", "Integer", "String", "System")


def class_name_of(stem: str | None) -> str:
    """Give the name of the class in the file STEM.java, or `Kernel` if there is no file."""
    if stem is None:
        return "Kernel"
    refusal = f"a Java class takes its file's name, and {excerpt(stem)}"
    if not re.fullmatch(r"[A-Za-z_$][A-Za-z0-9_$]*", stem):
        raise InvalidValueError(
            f"{refusal} is no identifier: use ASCII letters, digits, _ and $, with no digit first"
        )
    if _RESERVED.fullmatch(stem):
        raise InvalidValueError(f"{refusal} is a reserved word")
    if stem in USED_CLASSES:
        raise InvalidValueError(f"{refusal} would hide java.lang.{stem}, which the code uses")
    return stem
