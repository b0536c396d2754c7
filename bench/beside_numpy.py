"""Times the logarithms and `products` on one CPU thread beside NumPy, and prints a table for each."""

import argparse
import json
import os
import subprocess
import timeit
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

SIZE = 32768
ROUNDS = 5
FUNCTIONS = ["log", "log2", "log10"]
DTYPES = ["float16", "float32", "float64", "complex64", "complex128"]
PRODUCTS_SHAPES = [(100_000_000,), (10_000, 10_000), (390_625, 256), (33_333_333, 3)]
BENCH = Path(os.environ.get("UFKIT_BUILD_DIR", "build")) / "bin" / "ufkit_bench"


def run_bench(name: str) -> dict[str, Any]:
    arguments = [str(BENCH), f"--benchmark_filter=^cpu1/{name}/", "--benchmark_format=json"]
    report: dict[str, Any] = json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)
    return report


def our_nanoseconds(name: str) -> float:
    """For each element."""
    return float(run_bench(name)["benchmarks"][0]["ns_per_element"])


def numpy_nanoseconds(function: str, dtype: str, scale: float) -> float:
    """For each element, on the C++ benchmark's distribution times `scale`."""
    normal = np.random.default_rng(1).standard_normal(2 * SIZE)
    values = normal.view(np.complex128) if np.dtype(dtype).kind == "c" else np.exp(normal[:SIZE])
    x = (scale * values).astype(dtype)
    call = partial(getattr(np, function), x, out=np.empty_like(x))
    return 1e9 * min(timeit.repeat(call, number=5, repeat=3)) / (5 * SIZE)


def compare_logarithms(cpu: str) -> None:
    print(f"\n{SIZE} elements; best of {ROUNDS} rounds, taken in turn\n")
    print("| Function | Type | ufkit, ns | Times NumPy's speed | With inputs 100 times larger | Goal |")
    print("|---|---|---|---|---|---|")
    for dtype in DTYPES:
        goal = 1 if dtype.startswith("float") else 25 if "avx512" in cpu else 12
        for function in FUNCTIONS:
            # Ours has no branches, so only NumPy's time depends on the values.
            ours = near = far = float("inf")
            for _ in range(ROUNDS):
                ours = min(ours, our_nanoseconds(f"{function}/{dtype}/{SIZE}"))
                near = min(near, numpy_nanoseconds(function, dtype, 1))
                far = min(far, numpy_nanoseconds(function, dtype, 100))
            print(f"| {function} | {dtype} | {ours:.2f} | {near / ours:.1f} | {far / ours:.1f} | {goal} |")


def three_multiplies_nanoseconds(shape: tuple[int, ...]) -> float:
    """For each (a, b, c): the mean of ten runs after a first, as the C++ benchmark takes it."""
    a, b, c = np.full((3, *shape), 1.5)
    x, y, z = np.empty((3, *shape))

    def multiply() -> None:
        np.multiply(a, b, out=x)
        np.multiply(b, c, out=y)
        np.multiply(c, a, out=z)

    multiply()
    return 1e9 * timeit.timeit(multiply, number=10) / (10 * int(a.size))


def compare_products() -> None:
    print("\n`products` in float64 and three NumPy multiplies with out=; mean of 10 runs\n")
    print("| Shape | ufkit, ns | NumPy, ns | Times NumPy's speed | Goal |")
    print("|---|---|---|---|---|")
    for shape in PRODUCTS_SHAPES:
        ours = our_nanoseconds("products/float64/" + "x".join(map(str, shape)))
        theirs = three_multiplies_nanoseconds(shape)
        print(f"| {shape} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.2f} | 1 |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["logarithms", "products"], help="products needs 10 GB of memory")
    only = parser.parse_args().only
    cpu = run_bench(f"log/float32/{SIZE}")["context"]["cpu"]
    print(f"{cpu}; NumPy {np.__version__}")
    if only != "products":
        compare_logarithms(cpu)
    if only != "logarithms":
        compare_products()


if __name__ == "__main__":
    main()
