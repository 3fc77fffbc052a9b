import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecfast import InvalidValueError
from ecfast.formats.numbers import parse_number


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (" 23 ", 23),
        ("007", 7),
        ("-0x05", -5),
        ("0XfF", 255),
        ("2^174-3", 2**174 - 3),
        ("2**448 - 2**224 - 1", 2**448 - 2**224 - 1),
        ("3*2^64 + 1", 3 * 2**64 + 1),
        ("2^255 \N{MINUS SIGN} 19", 2**255 - 19),
        pytest.param("2^8192-1", 2**8192 - 1, id="limit"),
    ],
)
def test_typed_numbers(text, value):
    assert parse_number(text, "p") == value


@pytest.mark.parametrize(
    "value", ["", "ff", "1e5", "1.5", "2^", "1 2", "2^2^2", "--1", "open()", True, 1.5]
)
def test_what_is_no_number_is_refused(value):
    with pytest.raises(InvalidValueError, match=r"^p "):
        parse_number(value, "p")


def test_the_limit_is_named():
    for value in ["2^8192", "9^99999999999", "9" * 5000, "9" * 10**6, "2^8000*2^8000", 2**8192]:
        with pytest.raises(InvalidValueError, match="limit of 8192 bits"):
            parse_number(value, "p")


@given(st.integers(-(2**4000), 2**4000))
def test_decimal_and_hex_round_trip(number):
    assert parse_number(str(number), "p") == parse_number(hex(number), "p") == number
