"""Times the logarithms on one CPU thread beside NumPy's, on 32768 elements, and prints a table."""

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
BENCH = Path(os.environ.get("UFKIT_BUILD_DIR", "build")) / "bin" / "ufkit_bench"


def run_bench(name: str) -> dict[str, Any]:
    arguments = [str(BENCH), f"--benchmark_filter=^cpu1/{name}/{SIZE}/", "--benchmark_format=json"]
    report: dict[str, Any] = json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)
    return report


def numpy_nanoseconds(function: str, dtype: str) -> float:
    """For each element, on values spread as the C++ benchmark's are."""
    random = np.random.default_rng(1)
    if np.dtype(dtype).kind == "c":
        x = random.uniform(-100, 100, 2 * SIZE).view(np.complex128).astype(dtype)
    else:
        x = random.uniform(0.01, 100, SIZE).astype(dtype)
    call = partial(getattr(np, function), x, out=np.empty_like(x))
    return 1e9 * min(timeit.repeat(call, number=5, repeat=3)) / (5 * SIZE)


def main() -> None:
    cpu = run_bench("log/float32")["context"]["cpu"]
    print(f"{cpu}; NumPy {np.__version__}; best of {ROUNDS} rounds, taken in turn\n")
    print("| Function | Type | ufkit, ns | NumPy, ns | Times as fast | Goal |\n|---|---|---|---|---|---|")
    for dtype in DTYPES:
        goal = 1 if dtype.startswith("float") else 25 if "avx512" in cpu else 12
        for function in FUNCTIONS:
            ours = theirs = float("inf")
            for _ in range(ROUNDS):
                ours = min(ours, run_bench(f"{function}/{dtype}")["benchmarks"][0]["ns_per_element"])
                theirs = min(theirs, numpy_nanoseconds(function, dtype))
            print(f"| {function} | {dtype} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} | {goal} |")


if __name__ == "__main__":
    main()
