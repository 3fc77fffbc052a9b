"""Mutated input is read or refused, and never raises anything else.

`make fuzz` sets ECFAST_FUZZ, the inputs for each parser, and takes a new seed each time.
"""

import json
import os
import random
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

import curvesearch
import ecfast
from ecfast.formats import der, sec1
from ecfast.formats.numbers import parse_number

ROUNDS = int(os.environ.get("ECFAST_FUZZ", "400"))
SEED = os.environ.get("ECFAST_FUZZ_SEED", "0")
TESTS = Path(__file__).parent.parent
TOKENS = [*b'{ } [ ] " , : ; - ^ ** / ( ) << = # . 0 1 2 0x -1 null true 1e999 nan x X1 Z3'.split()]
TOKENS += [b"\n", b"\0", b"\xff", "\u0663\u2212\ufeff".encode(), b"9" * 40, b"[]", b"{}", b'""']
VALUES = [None, True, 0, -1, 2, 1.5, "", "x", "0x3", "2^64", [], [[]], {}, {"raw": []}, [{}]]
PRIME = ecfast.curve(p=10007, a=1, b=6)
BINARY = ecfast.curve(p=2, modulus="x^13+x^4+x^3+x+1", a=1, b=1)
EXTENSION = ecfast.curve(p=103, modulus="x^2+1", a=(0, 1), d=(2, 1))
OPENSSL = b"""Field Type: prime-field\nPrime: 23 (0x17)\nA: 1 (0x1)\nB: 1 (0x1)
Generator (uncompressed):\n    04:09:07\nOrder: 28 (0x1c)\nCofactor: 1 (0x1)\n"""
ECGEN = {"field": {"p": "0x17"}, "a": "0x1", "b": "0x1", "order": "0x1c"}
ECGEN |= {"subgroups": [{"x": "0x9", "y": "0x7", "order": "0x1c"}]}
CASES = TESTS / "formats/cases"
KEYED = b"m = 4\nmodulus = x^4+x+1\na = 8\nb = 9\nG = (8, 1)\nn = 11\n"
PUBLIC_KEY = der.pem_blocks((CASES / "public-key.pem").read_text())[0].der()
PRIVATE_KEYS = [
    key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())
    for key in (
        ec.derive_private_key(7, ec.SECP256K1()),
        ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32)),
    )
]


def resume(path):
    search = curvesearch.find("j0", bits=48, checkpoint=path)
    try:
        return list(islice(search, 2))
    finally:
        search.close()


def text_of(path):
    return path.read_bytes().decode(errors="replace")


def decode(path):
    for curve in (PRIME, BINARY, EXTENSION, ecfast.curve("Ed25519")):
        for encoding in ("sec1", "rfc8032"):
            with suppress(ecfast.EcfastError):
                curve.from_bytes(path.read_bytes(), encoding)
    return PRIME.unpack_points(path.read_bytes())


PARSERS = {
    "std-curves": (ecfast.curve, [each.to_dict() for each in (PRIME, BINARY, EXTENSION)]),
    "ecgen": (ecfast.curve, [[ECGEN]]),
    "DER": (ecfast.curve, [sec1.write_der(each.description) for each in (PRIME, BINARY)]),
    "PEM": (ecfast.curve, [sec1.write_pem(PRIME.description).encode()]),
    "OpenSSL text": (ecfast.curve, [OPENSSL]),
    "CSV": (ecfast.curve, [b"p,a,b,gx,gy,n,h\n23,1,1,9,7,28,1\n", b"0x17;1;1;9;7;28;1"]),
    "binary CSV": (ecfast.curve, [(CASES / "binary.csv").read_bytes()]),
    "keys and values": (ecfast.curve, [b"form = Montgomery\np: 47\nA = 7\nB = 1/2\n", KEYED]),
    "flat JSON": (ecfast.curve, [{"p": 23, "a": 1, "b": 1, "G": [9, 7], "n": 28, "seed": "ab"}]),
    "keys": (ecfast.read_point, [PUBLIC_KEY, *PRIVATE_KEYS]),
    "numbers": (lambda path: parse_number(text_of(path), "n"), [b"3*2^64 - 0x1f", b"00:ff:a3"]),
    "ratios": (lambda path: ecfast.curve(p=23, a=1, b=text_of(path)), [b"(1 << 3)/(2^{2} - 1)"]),
    "polynomials": (lambda path: ecfast.field(7, text_of(path)), [b"x^3 - 2", b"x^2 + 3*x + 1"]),
    "points": (decode, [PRIME.generator.to_bytes(), bytes(5)]),
    "platform": (ecfast.cost.platform, [(TESTS / "cost/platform-1.toml").read_bytes()]),
    "formula": (ecfast.read_formula, [(TESTS / "custom/doubling.txt").read_bytes()]),
    "checkpoint": (resume, [json.loads((TESTS / "curvesearch/checkpoint-1.json").read_bytes())]),
}


def encoded(sample):
    return sample if isinstance(sample, bytes) else json.dumps(sample).encode()


def with_another_value(value, source):
    if not isinstance(value, dict | list) or not value or source.random() < 0.15:
        return source.choice(VALUES)
    key = source.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed = value.copy()
    changed[key] = with_another_value(value[key], source)
    return changed


def mutated(sample, source):
    if not isinstance(sample, bytes) and source.random() < 0.7:
        return encoded(with_another_value(sample, source))
    data = bytearray(encoded(sample))
    for _ in range(source.choice([1, 1, 2, 4])):
        at, other = (source.randrange(len(data) + 1) for _ in range(2))
        pieces = [b"", source.randbytes(1), source.choice(TOKENS), data[other : other + 9]]
        data[at : at + source.choice([0, 1, 1, 5])] = source.choice(pieces)
    return bytes(data)


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser(name, tmp_path):
    (read, samples), source, path = PARSERS[name], random.Random(SEED), tmp_path / "input"
    for sample in samples:
        path.write_bytes(encoded(sample))
        assert read(path)
    refused = 0
    for _ in range(ROUNDS):
        path.write_bytes(data := mutated(source.choice(samples), source))
        try:
            read(path)
        except ecfast.EcfastError:
            refused += 1
        except Exception as error:
            error.add_note(f"seed {SEED}, input {data!r}")
            raise
    assert refused
