"""Seeded random expressions over all dtypes: fused, against their steps called one by one."""

import os
import random

import ml_dtypes
import numpy as np
import pytest

import ufkit

DTYPES = [*map(np.dtype, "?bBhHiIlLefdFD"), np.dtype(ml_dtypes.bfloat16)]
CONSTANTS = [True, 2, -3, 300, 0.1, -0.0, 1e300, 1 + 2j, np.float32(0.3), np.int8(-4), np.uint64(2**63)]
EDGES = [0.0, -0.0, np.inf, -np.inf, np.nan, 1, -1, 1e-40, 65504, 1e30]
REFUSALS = (TypeError, OverflowError, ufkit.SignalledError)
TRIALS = int(os.environ.get("UFKIT_MORE_TRIALS", "1"))
#: Over one block, and no multiple of a vector.
SIZE = 2300


@pytest.fixture(scope="module")
def ufuncs():
    shipped = [
        getattr(ufkit, name)
        for name in sorted(vars(np))
        if isinstance(getattr(np, name), np.ufunc) and hasattr(ufkit, name)
    ]
    arithmetic = [ufkit.add, ufkit.subtract, ufkit.multiply, ufkit.divide]
    return [one for one in shipped if one.signature is None] + 8 * arithmetic + 4 * [ufkit.where, ufkit.clip]


def values(dtype, seed):
    generator = np.random.default_rng(seed)
    if dtype.kind in "biu":
        return generator.integers(
            -9 * (dtype.kind == "i") * (seed % 2), 2 if dtype.kind == "b" else 120, SIZE
        ).astype(dtype)
    parts = generator.standard_normal((SIZE, 2)) * 3
    parts[generator.integers(0, SIZE, 200), generator.integers(0, 2, 200)] = generator.choice(EDGES, 200)
    with np.errstate(all="ignore"):
        return (parts.view("D") if dtype.kind == "c" else parts)[:, 0].astype(dtype)


def run(steps, known):
    """An operand is a constant, or a list that holds the position of a known value."""
    known = list(known)
    for function, operands in steps:
        results = function(*(known[one[0]] if isinstance(one, list) else one for one in operands))
        known += results if isinstance(results, tuple) else [results]
    return known


def fused_of(steps, inputs, kept):
    return ufkit.fuse(lambda *x: [run(steps, x)[i] for i in kept], nin=len(inputs))


def random_step(draw, ufuncs, count):
    def value():
        return [draw.choice([count - 1, draw.randrange(count)])]

    if draw.random() < 0.12:
        return ufkit.astype, [value(), draw.choice(DTYPES)]
    function = draw.choice(ufuncs)
    operands = [value()] + [
        draw.choice([value(), value(), draw.choice(CONSTANTS)]) for _ in range(function.nin - 1)
    ]
    draw.shuffle(operands)
    return function, operands


def random_tree(seed, ufuncs, device="cpu"):
    """The function, its inputs, and what its steps give. A step refused alone must be refused fused."""
    draw = random.Random(seed)
    inputs = [values(draw.choice(DTYPES), seed + i) for i in range(draw.randint(1, 3))]
    inputs = [ufkit.asarray(one, device=device) for one in inputs]
    steps, known, length = [], inputs, draw.randint(2, 9)
    while len(steps) < length:
        step = random_step(draw, ufuncs, len(known))
        try:
            known = run([step], known)
        except REFUSALS as alone:
            if device == "cpu":
                with pytest.raises(next(kind for kind in REFUSALS if isinstance(alone, kind))):
                    fused_of([*steps, step], inputs, [-1])(*inputs)
        else:
            steps.append(step)
    kept = [len(known) - 1, *draw.sample(range(len(known)), draw.randint(1, 2))]
    return fused_of(steps, inputs, kept), inputs, [known[i] for i in kept]


def bits(array):
    """With one pattern for all NaNs, whose sign and payload no loop promises."""
    array = array.numpy()
    parts = array.view(array.real.dtype).copy()
    parts[parts != parts] = np.nan if parts.dtype.kind not in "biu" else 0
    return parts.view(f"u{parts.itemsize}")


def test_fused_results_have_the_unfused_dtypes_and_bits(ufuncs, device):
    for seed in range(TRIALS * (600 if device == "cpu" else 40)):
        fused, inputs, expected = random_tree(seed, ufuncs, device)
        for result, wanted in zip(fused(*inputs), expected, strict=True):
            assert result.dtype == wanted.dtype, (seed, fused.explain(*inputs))
            assert np.array_equal(bits(result), bits(wanted)), (seed, fused.explain(*inputs))


def test_random_trees_link_into_one_kernel(ufuncs):
    if "cuda" not in ufkit.add.devices:
        pytest.skip("built without CUDA")
    for seed in range(TRIALS * 20):
        fused, inputs, _ = random_tree(seed, ufuncs)
        assert fused.explain(*inputs, device="cuda").endswith("linked into one kernel."), seed
