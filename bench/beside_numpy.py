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


def numpy_nanoseconds(function: str, dtype: str, scale: float) -> float:
    """For each element, on the C++ benchmark's distribution times `scale`."""
    normal = np.random.default_rng(1).standard_normal(2 * SIZE)
    values = normal.view(np.complex128) if np.dtype(dtype).kind == "c" else np.exp(normal[:SIZE])
    x = (scale * values).astype(dtype)
    call = partial(getattr(np, function), x, out=np.empty_like(x))
    return 1e9 * min(timeit.repeat(call, number=5, repeat=3)) / (5 * SIZE)


def main() -> None:
    cpu = run_bench("log/float32")["context"]["cpu"]
    print(f"{cpu}; NumPy {np.__version__}; best of {ROUNDS} rounds, taken in turn\n")
    print("| Function | Type | ufkit, ns | Times NumPy's speed | With inputs 100 times larger | Goal |")
    print("|---|---|---|---|---|---|")
    for dtype in DTYPES:
        goal = 1 if dtype.startswith("float") else 25 if "avx512" in cpu else 12
        for function in FUNCTIONS:
            # Ours has no branches, so only NumPy's time depends on the values.
            ours = near = far = float("inf")
            for _ in range(ROUNDS):
                ours = min(ours, run_bench(f"{function}/{dtype}")["benchmarks"][0]["ns_per_element"])
                near = min(near, numpy_nanoseconds(function, dtype, 1))
                far = min(far, numpy_nanoseconds(function, dtype, 100))
            print(f"| {function} | {dtype} | {ours:.2f} | {near / ours:.1f} | {far / ours:.1f} | {goal} |")


if __name__ == "__main__":
    main()
