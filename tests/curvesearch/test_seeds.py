"""Verifiably random curves: the search, the files and the audit."""

import json
import re
from dataclasses import replace

import pytest
from commands import curvesearch as run
from commands import ecfast as run_ecfast
from commands import needs_openssl, openssl
from specimens import EVERYTHING

import curvesearch
import ecfast
from curvesearch.auditing.criteria import provenance
from curvesearch.auditing.criteria.context import Context

P256_SEED = "C49D360886E704936A6678E1139D26B7819F7E90"


def judged(curve):
    """Give the one criterion, since a whole audit proves primes too."""
    return provenance.seed(Context(curve.description, None, 0, "default"))


def seed_of(curve):
    return curve.description.seed and curve.description.seed.value


def with_seed(name, seed, **changes):
    return ecfast.curve(
        ecfast.curve(name).to_dict() | {"characteristics": {"seed": seed}} | changes
    )


@pytest.mark.parametrize("name", ["secp160r1", "P-256", *(["P-224"] if EVERYTHING else [])])
def test_a_published_seed_gives_its_curve(name):
    known = ecfast.curve(name)
    found = next(curvesearch.find("weierstrass", field=known.field, seed=seed_of(known)))
    assert (found.parameters, found.order) == (known.parameters, known.order)
    assert seed_of(found) == seed_of(known)


def test_the_seed_steps_by_one():
    known = ecfast.curve("secp112r1")
    earlier = f"{int.from_bytes(seed_of(known)) - 2:040x}"
    search = curvesearch.find("weierstrass", field=known.field, seed=earlier, max_coefficient=2)
    assert list(search)[-1].parameters == known.parameters and search.tried == 3


def test_a_binary_seed_gives_its_b():
    known = ecfast.curve("sect113r1")
    found = next(curvesearch.find("binary", field=known.field, seed=seed_of(known)))
    assert (found.parameters["b"], found.order) == (known.parameters["b"], known.order)


@pytest.mark.parametrize("name", ["sect163r2", "sect233r1"])
def test_the_normal_basis_gives_a_conjugate_of_nists_curve(name):
    known = ecfast.curve(name)
    found = next(curvesearch.find("binary", field=known.field, seed=seed_of(known), basis="normal"))
    assert (found.parameters["a"], found.order) == (1, known.order)
    assert found.to_sage().a6().minpoly() == known.to_sage().a6().minpoly()


@pytest.mark.parametrize("field", ["weierstrass --bits 64", "binary --bits 67"])
def test_a_found_curve_keeps_its_seed_in_each_format(field, tmp_path):
    path = tmp_path / "found.json"
    run(f"find --family {field} --seed {'ff' * 24} --format json --out {path}")
    curve = ecfast.curve(path)
    assert curve.to_dict()["ecfast"]["format"] == 1 and len(seed_of(curve)) == 24
    (pem := tmp_path / "found.pem").write_text(run_ecfast("export", path, "--format", "pem").stdout)
    assert ecfast.curve(pem).description.seed == curve.description.seed
    assert judged(curve)["verdict"] == "pass"
    seed = seed_of(curve).hex().upper()
    path.write_text(path.read_text().replace(seed, f"1{seed[1:]}"))
    assert run(f"audit {path} --factor-time 0", code=1).stderr.endswith(", seed.\n")


def test_the_audit_checks_a_seed_only_where_there_is_one():
    result = json.loads(run("audit P-256 --factor-time 0 --format json").stdout)["criteria"]["seed"]
    assert (result["verdict"], result["value"]) == ("pass", P256_SEED)
    assert "seed" not in curvesearch.audit("glv174", time_limit=0).criteria


@needs_openssl
def test_the_seeds_of_openssl_are_read_and_pass(tmp_path):
    names = re.findall(r"^  (\S+?) *:", openssl("ecparam -list_curves").stdout.decode(), re.M)
    for name in names if EVERYTHING else ["prime239v1", "secp521r1", "c2pnb163v1", "sect233r1"]:
        printed = openssl(f"ecparam -name {name} -param_enc explicit -text -noout").stdout.decode()
        expected = bytes.fromhex(printed.partition("Seed:")[2].replace(":", "")) or None
        (text := tmp_path / "text").write_text(printed)
        (pem := tmp_path / "pem").write_bytes(
            openssl(f"ecparam -name {name} -param_enc explicit").stdout
        )
        assert seed_of(ecfast.curve(text)) == seed_of(ecfast.curve(pem)) == expected, name
        if expected:
            assert seed_of(ecfast.curve(name)) == expected, name
            assert judged(ecfast.curve(pem))["verdict"] == "pass", name
            assert run_ecfast("export", name, "--format", "pem").stdout == pem.read_text(), name


def test_sect163r1_has_its_bits_reversed():
    result = judged(ecfast.curve("sect163r1"))
    assert result["verdict"] == "pass" and "reversed" in result["reason"]


BARE = {"category": "other", "ecfast": {}}


@pytest.mark.parametrize(
    ("name", "changes", "verdict"),
    [
        ("P-192", {}, "fail"),
        ("P-192", BARE, "fail"),
        ("sect163r2", {}, "fail"),
        ("SM2", BARE | {"category": "x962"}, "fail"),
        ("SM2", BARE, "unverified"),
        ("brainpoolP256r1", {}, "unverified"),
        ("brainpoolP256r1", {"ecfast": {"seed_scheme": "X9.62"}}, "unverified"),
        ("BN254", {"category": "secg"}, "unverified"),
        ("oef160", {"category": "secg"}, "unverified"),
    ],
)
def test_a_wrong_seed_fails_only_if_it_is_meant_for_x9_62(name, changes, verdict):
    assert judged(with_seed(name, P256_SEED, **changes))["verdict"] == verdict


def test_seeds_as_other_files_have_them():
    known = ecfast.curve("secp112r1")
    assert judged(with_seed("secp112r1", hex(int.from_bytes(seed_of(known)))))["verdict"] == "pass"
    flat = {"p": known.field.p, **known.parameters, "n": known.order, "Seed": seed_of(known).hex()}
    assert ecfast.curve(flat).description.seed == replace(known.description.seed, is_x962=False)
    assert seed_of(with_seed("BN254", "-0x4080000000000001")) is None
    with pytest.raises(ecfast.InvalidValueError, match="seed must be hex"):
        with_seed("P-192", "unknown")


@pytest.mark.parametrize("file", ["secg", "other"])
def test_no_seed_of_std_curves_fails(file, std_curves):
    entries = json.loads((std_curves / f"{file}.json").read_bytes())["curves"]
    seeded = [each for each in entries if each.get("characteristics", {}).get("seed")]
    verdicts = {judged(ecfast.curve(each))["verdict"] for each in seeded}
    assert verdicts == {"pass" if file == "secg" else "unverified"}
