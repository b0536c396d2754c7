"""Times the first and the later calls of a fused chain."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from compare.rows import CHAINS
from timing import best_seconds

import ufkit


def function_of(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = eval(f"lambda x, y: {CHAINS[name]}", dict(vars(np)))
    return function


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


if __name__ == "__main__":
    print(first_call_here(sys.argv[1])) if sys.argv[1:] else main()
