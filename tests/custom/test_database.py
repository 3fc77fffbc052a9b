"""The spellings and folders of the Explicit-Formulas Database."""

import pytest
from commands import ecfast as run
from custom.textbook import binary, tangent

import ecfast

BINARY = "Z3 = (X1 Z1)^2; W = a6 Z1^4; X3 = X1^4 + W; Y3 = W Z3 + X3 (a2 Z3 + Y1^2 + W)"
# The same with a2 left out, which is right if it is 1.
KOBLITZ = BINARY.replace("a2 ", "")
ROOTED = BINARY.replace("a6 Z1^4", "(sqrta6 Z1^2)^2")
TANGENT = (
    "M = 3 X1^2 + a Z1^4; S = 4 X1 Y1^2; X3 = M^2 - 2 S; Y3 = M (S - X3) - 8 Y1^4; Z3 = 2 Y1 Z1"
)
LAMBDA = "T = L1^2 + L1 Z1 + a2 Z1^2; X3 = T^2; Z3 = T Z1^2; L3 = (X1 Z1)^2 + X3 + T L1 Z1 + Z3"
EXTENDED = BINARY.replace("Z1^4", "ZZ1^2") + "; ZZ3 = Z3^2"


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace(";", "\n"))
        return path

    return written


@pytest.mark.parametrize(
    ("folder", "text", "statement"),
    [
        (".", BINARY, "lopezdahab"),
        (".", KOBLITZ, "lopezdahab, assuming a2 = 1"),
        (".", f"assume a2 = 1; {KOBLITZ}", "lopezdahab, assuming a2 = 1"),
        (".", f"appliesto lopezdahab-0; {BINARY}", "lopezdahab, assuming a2 = 0"),
        (".", f"assume sqrta6^2 = a6; {ROOTED}", "lopezdahab, assuming sqrta6^2 = a6"),
        (".", f"assume a6 = sqrta6^2; {ROOTED}", "lopezdahab, assuming a6 = sqrta6^2"),
        (".", ROOTED, "lopezdahab"),
        ("shortw/lopezdahab/doubling", BINARY, "lopezdahab"),
        ("shortw/xz/doubling", "X3 = X1^4 + a6 Z1^4; Z3 = (X1 Z1)^2", "xz"),
        ("g12o/shortw/lopezdahab-0/doubling", BINARY, "lopezdahab, assuming a2 = 0"),
        ("g12o/data/shortw/lopezdahab-1/doubling", KOBLITZ, "lopezdahab, assuming a2 = 1"),
        ("g12o/data/shortw/lambda/doubling", LAMBDA, "lambda"),
        ("g12o/data/shortw/extended-1/doubling", EXTENDED, "extended, assuming a2 = 1"),
        ("shortw/extended-0/doubling", f"{EXTENDED}; XZ3 = X3 Z3", "extendedxz, assuming a2 = 0"),
    ],
)
def test_a2_and_a6_are_a_binary_curve_s_coefficients(write, folder, text, statement):
    proof = ecfast.read_formula(write(f"{folder}/mine", text)).prove()
    assert (proof.proved, proof.statement) == (True, f"doubling in binary/{statement}")


@pytest.mark.parametrize(
    ("folder", "text", "wrong"),
    [
        ("g12o/shortw/lopezdahab-0/doubling", KOBLITZ, ["Y3"]),
        ("g12o/shortw/lopezdahab-1/doubling", BINARY.replace("a2 Z3 + ", ""), ["Y3"]),
        ("g12o/shortw/extended-0/doubling", f"{EXTENDED}; XZ3 = X3", ["XZ3"]),
        ("g12o/shortw/affine/negation", "X3 = X1; Y3 = -Y1", ["Y3"]),
        ("g1p/shortw/affine/negation", "X3 = X1; Y3 = X1 + Y1", ["Y3"]),
    ],
)
def test_a_folder_s_claim_is_not_weakened(write, folder, text, wrong):
    assert ecfast.read_formula(write(f"{folder}/mine", text)).prove().counter_example.wrong == wrong


def test_the_decorator_takes_a2_and_a6():
    general = ecfast.formula(lambda x, y, z, a2, a6: binary(x, y, z, a2, a6))
    assert repr(general.prove()).startswith("Proved: doubling in binary/lopezdahab. ")
    assert general.counts == ecfast.formula(binary).counts

    def special(x, y, z, a6):
        return binary(x, y, z, 1, a6)

    assert not ecfast.formula("lopezdahab", a2=0)(special).prove()
    formula = ecfast.formula("lopezdahab", a2=1)(special)
    assert formula.kernel("sect163k1", backend="generic").verify(samples=0)
    with pytest.raises(ecfast.InvalidValueError, match="a2 = 1, which sect283k1 does not meet"):
        formula.kernel("sect283k1")


def test_a2_is_twice_a_in_odd_characteristic_and_whatever_it_is_defined_as():
    twice = ecfast.formula(lambda x, y, z, a2: tangent(x, y, z, a2 / 2))
    assert repr(twice.prove()).startswith("Proved: doubling in shortw/jacobian. ")
    own = ecfast.formula("lopezdahab", a2="a + 1")(
        lambda x, y, z, a2, b: binary(x, y, z, a2 + 1, b)
    )
    assert repr(own.prove()).startswith(
        "Proved: doubling in binary/lopezdahab, assuming a2 = a + 1. "
    )


def test_a_square_root_of_a6_is_counted_and_compiled(write):
    formula = ecfast.read_formula(write("mine", f"assume sqrta6^2 = a6; {ROOTED}"))
    assert (formula.counts.M, formula.counts.S, formula.counts.C) == (3, 6, 2)
    assert formula.kernel("bin167").verify(samples=0)


@pytest.mark.parametrize("folder", ["auto-code", "data"])
def test_a_three_operand_file_has_the_assumptions_of_its_text_file(write, folder):
    code = write(
        f"g12o/{folder}/shortw/lopezdahab/doubling/mine.op3", ROOTED.replace("sqrta6", "u")
    )
    write("g12o/data/shortw/lopezdahab/doubling/mine", "assume u^2 = a6; the rest is not read")
    assert ecfast.read_formula(code).prove().statement.endswith("assuming u^2 = a6")
    write("g12o/data/shortw/lopezdahab/doubling/mine", "assume u^2 != a6")
    with pytest.raises(ecfast.InvalidValueError, match=r"its text file .*line 1"):
        ecfast.read_formula(code)


@pytest.mark.parametrize(
    ("folder", "cause"),
    [
        ("hessian/standard", "Hessian curves are unsupported"),
        ("g1p/data/jquartic/xyz", "Jacobi quartic curves are unsupported"),
        ("g12o/data/edwards/xyz-1", "binary Edwards curves are unsupported"),
        ("edwards/xyz", "binary Edwards curves are unsupported"),
        ("g12o/shortw/lopezdahab-3", "are unknown"),
        ("g1p/shortw/lopezdahab", "are unknown"),
    ],
)
def test_what_is_unsupported_is_refused_and_not_called_wrong(write, folder, cause):
    path = write(f"{folder}/doubling/mine", "X3 = Y1 (Z1 - X1); Y3 = X1 (Y1 - Z1); Z3 = Z1^2")
    assert cause in run("formula", path, code=2).stderr


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("X3 = Y1 (Z1^3 - X1^3); Y3 = X1 (Y1^3 - Z1^3); Z3 = Z1 (X1^3 - Y1^3)", "Hessian"),
        (
            "X3 = X1 (Z1^3 - Y1^3); Y3 = Z1 (Y1^3 - a X1^3); Z3 = Y1 (a X1^3 - Z1^3)",
            "twisted Hessian",
        ),
        (
            "X3 = 2 X1 Y1 Z1; Z3 = Z1^4 - X1^4; "
            "Y3 = (Z1^4 + X1^4)(Y1^2 + 2 a X1^2 Z1^2) + 4 X1^4 Z1^4",
            "Jacobi quartic",
        ),
        (
            "M = 3 X1^2 + 6 a (X1 + ZZ1) ZZ1; Z3 = 2 Y1 Z1; ZZ3 = Z3^2; S = 4 X1 Y1^2; "
            "X3 = M^2 - 3 a ZZ3 - 2 S; Y3 = M (S - X3) - 8 Y1^4",
            "tripling-oriented Doche-Icart-Kohel",
        ),
        (
            "M = 3 X1^2 + 2 a X1 Z1 + 16 a ZZ1; Z3 = 4 Y1^2 Z1; ZZ3 = Z3^2; S = 4 X1 Y1^2; "
            "X3 = M^2 Z1 - a Z3 - 2 S; Y3 = 2 Y1 Z1 M (S - X3) - 16 Y1^5",
            "doubling-oriented Doche-Icart-Kohel",
        ),
    ],
)
def test_an_unsupported_form_is_recognised_with_no_folders(write, text, form):
    assert f"for {form} curves" in run("formula", write("mine", text), code=2).stderr
    assert not ecfast.read_formula(write("wrong", f"{text}; X3 = X3 + 1")).prove()


def test_a_formula_that_returns_its_input_is_wrong_and_of_no_other_form():
    assert not ecfast.formula(lambda x, y, z: (x, y, z), "doubling").prove()


def test_a_user_s_own_folders_mean_nothing(write):
    assert ecfast.read_formula(write("notes/drafts/doubling/mine", TANGENT)).prove()


def test_a_refutation_says_what_it_took_for_granted(write):
    path = write("mine", TANGENT.replace("a Z1", "a4 Z1").replace("8 Y1", "7 Y1"))
    shown = run("formula", path, code=1).stdout
    assert "Proved" not in shown
    assert "It was read with a4 = 4*a. No coordinates were named" in shown
