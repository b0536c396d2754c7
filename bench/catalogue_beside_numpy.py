"""Times every float32 and float64 loop, and the methods, on one CPU thread beside NumPy."""

import argparse
import os
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

os.environ["UFKIT_NUM_THREADS"] = "1"

import numpy as np
from timing import best_seconds

import ufkit

SIZE = 32768
SIDE = 2048
RANDOM = np.random.default_rng(1)
# NumPy takes slow paths outside a function's domain, which would flatter us.
RANGES = {"arcsin": (-1, 1), "arccos": (-1, 1), "arctanh": (-1, 1), "arccosh": (1, 10)}
POSITIVE = {"log", "log2", "log10", "log1p", "sqrt", "power", "float_power"}


def time_loop(name: str, types: str) -> list[float]:
    """Ours and NumPy's, in nanoseconds an element."""
    least, most = RANGES.get(name, (0.1, 10) if name in POSITIVE else (-10, 10))
    inputs, outputs = types.split("->")
    operands = [RANDOM.uniform(least, most, SIZE).astype(char) for char in inputs]
    operands += [np.empty(SIZE, char) for char in outputs]
    calls: list[Callable[[], Any]] = [partial(getattr(library, name), *operands) for library in (ufkit, np)]
    return [1e9 * seconds / SIZE for seconds in best_seconds(calls, 15, 3)]


def real_loops() -> Iterator[tuple[str, str]]:
    functions = {value for value in vars(np).values() if isinstance(value, np.ufunc) and not value.signature}
    for name in sorted(function.__name__ for function in functions):
        if hasattr(ufkit, name):
            yield from ((name, types) for types in getattr(ufkit, name).types if types[0] in "fd")


def compare_loops(shows_all: bool) -> None:
    times = {loop: time_loop(*loop) for loop in real_loops()}
    ratios = {loop: theirs / ours for loop, (ours, theirs) in times.items()}
    for char in "fd":
        own = [ratio for (_, types), ratio in ratios.items() if types[0] == char]
        mean = statistics.geometric_mean(own)
        print(f"{np.dtype(char)}: {len(own)} loops, geometric mean {mean:.2f} (goal 1)")
    print("\n| Function | Loop | ufkit, ns | NumPy, ns | Times NumPy's speed |\n|---|---|---|---|---|")
    for loop in sorted(ratios, key=ratios.__getitem__)[: None if shows_all else 12]:
        print(f"| {loop[0]} | {loop[1]} | {times[loop][0]:.3f} | {times[loop][1]:.3f} | {ratios[loop]:.2f} |")


def compare_methods() -> None:
    x = RANDOM.standard_normal((SIDE, SIDE), np.float32)
    flat, out, signs = x.ravel(), np.empty_like(x), x > 0
    bins = RANDOM.integers(0, 1000, flat.size)
    starts = np.unique(RANDOM.integers(0, flat.size, flat.size // 16))
    rows: dict[str, Callable[[Any], Any]] = {
        "sum of all": lambda library: library.add.reduce(flat),
        "sum, axis 0": lambda library: library.add.reduce(x, 0),
        "sum, axis 1": lambda library: library.add.reduce(x, 1),
        "sum of (n, 4), axis 0": lambda library: library.add.reduce(x.reshape(-1, 4), 0),
        "sum of (n, 4), axis 1": lambda library: library.add.reduce(x.reshape(-1, 4), 1),
        "sum of bools": lambda library: library.add.reduce(signs, None),
        "sum with `where`": lambda library: library.add.reduce(x, None, where=signs),
        "maximum of all": lambda library: library.maximum.reduce(flat),
        "`subtract.reduce`": lambda library: library.subtract.reduce(flat),
        "cumsum, flat": lambda library: library.add.accumulate(flat, out=out.ravel()),
        "cumsum, axis 0": lambda library: library.add.accumulate(x, 0, out=out),
        "cumsum, axis 1": lambda library: library.add.accumulate(x, 1, out=out),
        "`add.reduceat`, 16 to a segment": lambda library: library.add.reduceat(flat, starts),
        "`add.at`, into 1000 bins": lambda library: library.add.at(np.zeros(1000, np.float32), bins, flat),
    }
    print(f"\n| ({SIDE}, {SIDE}) float32 | ufkit, ns | NumPy, ns | Times NumPy's speed |\n|---|---|---|---|")
    for name, row in rows.items():
        ours, theirs = best_seconds([partial(row, ufkit), partial(row, np)], 5, 1)
        print(f"| {name} | {1e9 * ours / x.size:.3f} | {1e9 * theirs / x.size:.3f} | {theirs / ours:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["loops", "methods"])
    parser.add_argument("--all", action="store_true", help="list every loop, not just the slowest")
    options = parser.parse_args()
    print(f"NumPy {np.__version__}; loops take {SIZE} elements, with out\n")
    if options.only != "methods":
        compare_loops(options.all)
    if options.only != "loops":
        compare_methods()


if __name__ == "__main__":
    main()
