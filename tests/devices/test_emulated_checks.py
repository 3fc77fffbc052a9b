"""`verify` on a Cortex-M. Each check is shown a fault that it must find."""

import json

import pytest
from commands import ecfast as run
from devices.boards import contents_of, on_each_processor

import ecfast
from ecfast.assurance import emulated
from ecfast.devices import firmware
from ecfast.devices.emulator import Emulator, Image
from ecfast.devices.toolchain import toolchains

pytestmark = pytest.mark.tools

CURVES = {
    "prime": {"p": 2**61 - 1, "a": 0, "b": 7},
    "koblitz": {"p": 2, "modulus": "x^41+x^3+1", "a": 0, "b": 1},
    "optimal": {"p": 2**16 - 165, "modulus": "x^5-2", "a": -3, "b": (5, 1, 0, 0, 0)},
}
FIRST_STATEMENT = "const int status = unwiped_mul(out, scalar, point);"


def saved(name, folder):
    (folder / "curve.json").write_text(json.dumps(ecfast.curve(**CURVES[name]).to_dict()))
    return folder / "curve.json"


@pytest.fixture
def spoil(monkeypatch):
    def replace_in_source(old, new):
        def spoiled(*arguments, **options):
            source = library_source(*arguments, **options)
            assert old in source
            return source.replace(old, new)

        library_source = firmware.library_source
        monkeypatch.setattr(firmware, "library_source", spoiled)

    return replace_in_source


@on_each_processor
@pytest.mark.parametrize("name", CURVES)
def test_each_kind_of_field_is_constant_time_in_each_build(name, processor):
    method = "tau-window" if name == "koblitz" else None
    contents = contents_of(ecfast.curve(**CURVES[name]), processor, method)
    findings = emulated.examine([contents], must_be_clean=True)
    builds = [each.subject.partition(", by ")[2] for each in findings if each.passes]
    assert builds == ["gcc -O2", "gcc -Os", "clang -O2", "clang -Os"], findings


def test_a_variable_time_method_is_flagged(tmp_path):
    path = saved("prime", tmp_path)
    line = ["verify", path, "--constant-time", "--backend", "cortex-m0", "--method", "naf"]
    result = run(*line, code=1)
    assert result.stdout.count("FAIL") == result.stdout.count("the path depends on the secret") == 4
    assert "Not covered" in result.stderr


@pytest.mark.parametrize(
    ("processor", "leak", "cause"),
    [
        ("cortex-m4", 'if (scalar[0] & 1) __asm__ volatile("nop");', "the path depends"),
        ("cortex-m4", "(void)((const volatile uint8_t *)point)[scalar[0] & 1];", "an address"),
        ("cortex-m4", "((volatile uint8_t *)out)[0] = 77 / (scalar[0] | 1);", "a division"),
        (
            "cortex-m0",
            "volatile uint64_t a = point[0]; a = a * a;",
            "the library function __aeabi_lmul",
        ),
    ],
)
def test_each_kind_of_leak_is_found(processor, leak, cause, spoil):
    spoil(FIRST_STATEMENT, f"{leak}\n{FIRST_STATEMENT}")
    source = firmware.Source(contents_of(ecfast.curve(p=67, a=0, b=2), processor), ["mul"])
    finding = emulated._finding(emulated._Job(source, toolchains(processor)[0], "-O2", True))
    assert not finding.passes and cause in finding.text.replace("__muldi3", "__aeabi_lmul")


def test_a_stack_that_is_not_wiped_is_found(spoil):
    spoil("ECFAST_WIPE_BYTES(bound) (bound)", "ECFAST_WIPE_BYTES(bound) 8")
    findings = emulated.examine(
        [contents_of(ecfast.curve(p=67, a=0, b=2), "cortex-m4")], must_be_clean=True
    )
    assert all(not each.passes and "keeps something" in each.text for each in findings)


def test_a_wrong_answer_is_an_error(spoil, tmp_path):
    line = [saved("prime", tmp_path), "--method", "window"]
    assert "cases agree with Sage" in run("verify", *line, "--backend", "cortex-m4").stdout
    spoil("umaal", "umlal")
    assert "disagrees with Sage" in run("verify", *line, "--backend", "cortex-m4", code=1).stderr
    assert "disagrees with Sage" in run("bench", *line, "--platform", "cortex-m4", code=1).stderr


@on_each_processor
def test_instructions_flash_and_stack_are_counted_exactly(processor):
    """The loop is 2 instructions for each of 10 passes, among 4 others, all of 2 bytes."""
    lines = ".syntax unified; push {r4, r5, lr}; movs r1, #10; 1: subs r1, #1; bne 1b; "
    lines += "movs r0, #7; pop {r4, r5, pc}"
    source = f'__attribute__((naked)) int loop(void) {{ __asm__("{lines}"); }}'
    image = Image(toolchains(processor)[0].build(source, "-O2", ["loop"]))
    result = Emulator(image, processor, counts=True).call("loop", [0])
    assert (result.status, result.instructions) == (7, 24)
    assert (len(image.flash), len(result.stack)) == (12, 12)


def test_an_instruction_that_the_m0_lacks_stops_the_emulator():
    source = '__attribute__((naked)) void wide(void) { __asm__("umaal r0, r1, r2, r3; bx lr"); }'
    image = Image(toolchains("cortex-m4")[0].build(source, "-O2", ["wide"]))
    with pytest.raises(ecfast.VerificationError, match="stopped in wide"):
        Emulator(image, "cortex-m0", counts=False).call("wide", [0])


def test_a_conditional_block_counts_in_full_and_may_load():
    """Of the 8 instructions, the `ldrne` and one `addne` have a condition that fails."""
    lines = ".syntax unified; cmp r0, #0; itete eq; ldreq.w r0, [sp]; ldrne r0, [sp]; "
    lines += "addeq r0, #5; addne.w r0, #6; b 1f; nop; 1: bx lr"
    source = f'__attribute__((naked)) int chosen(void) {{ __asm__("{lines}"); }}'
    image = Image(toolchains("cortex-m4")[0].build(source, "-O2", ["chosen"]))
    result = Emulator(image, "cortex-m4", counts=True, digests=True).call("chosen", [0])
    assert (result.status, result.instructions) == (5, 8)
