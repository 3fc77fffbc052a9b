"""The limits on input."""

FIELD_BITS = 2048
NUMBER_BITS = 8192
FILE_BYTES = 16 << 20
NESTING = 32
