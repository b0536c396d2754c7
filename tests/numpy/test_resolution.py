"""NumPy judges loop resolution, on tables written from its own ufuncs.

Each test tries a seeded sample of its cases. Set UFKIT_EXHAUSTIVE=1 to try them all.
"""

import itertools
import json
import os
import random

import numpy as np
import pytest

# None of these has a promotion rule of its own.
UFUNCS = [np.log, np.hypot, np.arctan2, np.ldexp, np.frexp, np.modf, np.fmod, np.absolute, np.left_shift]
DTYPES = "?bBhHiIlLefdFD"
WEAK = {"1": int, "1.0": float, "1j": complex}
CASTINGS = ["no", "equiv", "safe", "same_kind", "unsafe"]
SAMPLE_SIZE = 60


def char_of(dtype):
    return dtype.char.replace("q", "l").replace("Q", "L")


def loops_of(ufunc):
    merged = (loop.replace("q", "l").replace("Q", "L") for loop in ufunc.types)
    return [loop for loop in dict.fromkeys(merged) if set(loop) <= set(DTYPES + "->")]


def numpy_can_judge(inputs, keywords):
    """False for the uses of weak scalars where NumPy 2.4 has no answer worth following."""
    weak = {position: WEAK[word] for position, word in enumerate(inputs) if word in WEAK}
    if not weak or len(inputs) == 1:
        return True
    if keywords["casting"] == "equiv":  # resolve_dtypes crashes.
        return False
    signature = keywords.get("signature", "")
    if "_" in signature:  # The answer depends on which calls came before.
        return False
    # A signature makes it truncate 2.9 to an integer, even under casting="no".
    kinds = {int: "iufc", float: "fc", complex: "c"}
    return not signature or all(np.dtype(signature[i]).kind in kinds[kind] for i, kind in weak.items())


def numpy_loop(ufunc, inputs, dtype=None, signature=None, casting="same_kind"):
    """The loop as "dd->d", or None if NumPy refuses or needs a loop that the table leaves out."""
    if dtype:
        signature = "_" * ufunc.nin + "->" + dtype * ufunc.nout
    options = {"casting": casting}
    if signature:
        options["signature"] = tuple(None if c == "_" else np.dtype(c) for c in signature.replace("->", ""))
    operands = tuple(WEAK.get(word) or np.dtype(word) for word in inputs)
    if ufunc.nin == 1:
        # A call makes a lone scalar strong, but resolve_dtypes does not.
        operands = (np.dtype(operands[0]),)
    try:
        chars = "".join(map(char_of, ufunc.resolve_dtypes(operands + (None,) * ufunc.nout, **options)))
    except TypeError:
        return None
    loop = f"{chars[: ufunc.nin]}->{chars[ufunc.nin :]}"
    return loop if loop in loops_of(ufunc) else None


def ufkit_loop(ufkit, ufunc, inputs, **keywords):
    flags = [f"--{key}={value}" for key, value in keywords.items()]
    result = ufkit.attempt("resolve", f"numpy.{ufunc.__name__}", *inputs, *flags, "--device=cpu", "--json")
    assert result.returncode in {0, 1}, result.stderr
    return json.loads(result.stdout)["loop"] if result.returncode == 0 else None


@pytest.fixture(params=UFUNCS, ids=lambda ufunc: ufunc.__name__)
def ufunc(request, ufkit, write_table):
    ufkit.search(write_table("plugins", "numpy", **{request.param.__name__: loops_of(request.param)}))
    return request.param


def mismatches(ufkit, ufunc, keyword_choices):
    """Most cases are refused, so the sample takes as many that resolve as that do not."""
    generator = random.Random(6)
    cases = [
        (inputs, keywords, numpy_loop(ufunc, inputs, **keywords))
        for keywords in keyword_choices
        for inputs in itertools.product([*DTYPES, *WEAK], repeat=ufunc.nin)
        if numpy_can_judge(inputs, keywords)
    ]
    generator.shuffle(cases)
    limit = None if os.environ.get("UFKIT_EXHAUSTIVE") else SAMPLE_SIZE // 2
    accepted = [case for case in cases if case[2]][:limit]
    refused = [case for case in cases if not case[2]][:limit]
    return [
        f"{inputs} {keywords}: NumPy {expected}, ufkit {found}"
        for inputs, keywords, expected in accepted + refused
        if (found := ufkit_loop(ufkit, ufunc, inputs, **keywords)) != expected
    ]


def test_input_types_and_casting(ufkit, ufunc):
    assert mismatches(ufkit, ufunc, [{"casting": casting} for casting in CASTINGS]) == []


def test_dtype(ufkit, ufunc):
    choices = [{"dtype": dtype, "casting": casting} for dtype in DTYPES for casting in CASTINGS]
    assert mismatches(ufkit, ufunc, choices) == []


def test_whole_signature(ufkit, ufunc):
    absent = "?" * ufunc.nin + "->" + "D" * ufunc.nout
    choices = [
        {"signature": loop, "casting": rule} for loop in [*loops_of(ufunc), absent] for rule in CASTINGS
    ]
    assert mismatches(ufkit, ufunc, choices) == []


def test_signature_that_fixes_one_operand(ufkit, ufunc):
    free = "_" * ufunc.nin + "->" + "_" * ufunc.nout
    signatures = [
        free[:i] + dtype + free[i + 1 :] for i, c in enumerate(free) if c == "_" for dtype in DTYPES
    ]
    choices = [
        {"signature": text, "casting": rule} for text in signatures for rule in ["same_kind", "unsafe"]
    ]
    assert mismatches(ufkit, ufunc, choices) == []


def test_the_tables_hold_numpys_loops(ufkit, ufunc):
    loops = ufkit.json("show", f"numpy.{ufunc.__name__}")["types"]
    assert len(loops) >= 3
    assert [numpy_loop(ufunc, loop[: ufunc.nin]) for loop in loops] == loops
