"""Times fused chains in float64 beside NumPy and numexpr, and what a first and a later call cost."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from compare.rows import CHAINS
from timing import best_seconds

import ufkit

SIZE = 1 << 25


def function_of(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = eval(f"lambda x, y: {CHAINS[name]}", dict(vars(np)))
    return function


def compare_on_cpu() -> None:
    import numexpr

    threads = int(os.environ.get("UFKIT_NUM_THREADS", len(os.sched_getaffinity(0))))
    numexpr.set_num_threads(threads)
    x, y = np.random.default_rng(1).uniform(0.1, 1.5, (2, SIZE))
    print(f"\n2^25 float64, {threads} threads; NumPy {np.__version__}, numexpr {numexpr.__version__}\n")
    print(
        "| Chain | ufkit, ms | Times NumPy's speed (goal 2) | Times numexpr's (goal 1) |\n|---|---|---|---|"
    )
    for name, text in CHAINS.items():
        calls: list[Callable[[], Any]] = [
            partial(ufkit.fuse(function_of(name)), x, y),
            partial(function_of(name), x, y),
            partial(numexpr.evaluate, text, {"x": x, "y": y}),
        ]
        np.testing.assert_allclose(calls[0](), calls[1](), rtol=1e-12, atol=1e-12)
        ours, numpys, numexprs = best_seconds(calls, 5)
        print(f"| {name} | {1e3 * ours:.0f} | {numpys / ours:.1f} | {numexprs / ours:.1f} |")


def first_call_here(name: str) -> float:
    """Without a GPU it is the tracing, compiling and linking, and not the loading or the launch."""
    x = ufkit.ones(1024, "f", queue=ufkit.Queue.best())
    start = time.perf_counter()
    fused = ufkit.fuse(function_of(name))
    if ufkit.why_no_cuda():
        fused.explain(x, x, device="cuda")
    else:
        fused(x, x).numpy()
    return time.perf_counter() - start


def report_costs() -> None:
    x = ufkit.ones(1, "f", queue=ufkit.Queue.best())
    print(f"\nOn {x.device}. First calls are in a new process, and without a GPU lack the launch.\n")
    print("| Chain | First CUDA call, ms (goal 500) | From the cache, ms | Later call, times `add`'s |")
    print("|---|---|---|---|")
    for name in CHAINS:
        with tempfile.TemporaryDirectory() as empty:
            command, environment = [sys.executable, __file__, name], os.environ | {"UFKIT_CACHE_DIR": empty}
            first, cached = (float(subprocess.check_output(command, env=environment)) for _ in range(2))
        calls = [partial(ufunc, x, x) for ufunc in (ufkit.fuse(function_of(name)), ufkit.add)]
        later, plain = best_seconds(calls, 20, 1000)
        print(f"| {name} | {1e3 * first:.0f} | {1e3 * cached:.0f} | {later / plain:.2f} |")


def main() -> None:
    if "cuda" in ufkit.add.devices:
        report_costs()
    if find_spec("numexpr"):
        compare_on_cpu()


if __name__ == "__main__":
    print(first_call_here(sys.argv[1])) if sys.argv[1:] else main()
