"""On a GPU: the cost of a call, of the first call and of a trip from the host, beside each installed peer."""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import ufkit


class Library(NamedTuple):
    upload: Callable[[NDArray[Any]], Any]
    #: Its own logarithm, for inputs of that dtype.
    logarithm: Callable[[str], Any]
    download: Callable[[Any], Any]
    takes_out: bool = True


def with_ufkit() -> Library:
    return Library(lambda x: ufkit.asarray(x, device="cuda"), lambda _: ufkit.log, ufkit.Array.numpy)


def with_cupy() -> Library:
    import cupy

    return Library(cupy.asarray, lambda _: cupy.log, cupy.asnumpy)


def with_torch() -> Library:
    import torch

    return Library(lambda x: torch.from_numpy(x).cuda(), lambda _: torch.log, lambda x: x.cpu().numpy())


def with_jax() -> Library:
    import jax.numpy as jnp

    return Library(jnp.asarray, lambda _: jnp.log, np.asarray, takes_out=False)


def with_numba() -> Library:
    import cmath

    # numba-cuda 0.30 imports two functions that NumPy 2.5 dropped.
    vars(np).update(row_stack=np.vstack, trapz=np.trapezoid)
    from numba import cuda, vectorize

    # Numba puts their names in generated code, so they cannot be lambdas.
    def real_log(x: float) -> float:
        return math.log(x)

    def complex_log(z: complex) -> complex:
        return cmath.log(z)

    def logarithm(dtype: str) -> Any:
        body = complex_log if dtype.startswith("complex") else real_log
        return vectorize([f"{dtype}({dtype})"], target="cuda")(body)

    return Library(cuda.to_device, logarithm, lambda x: x.copy_to_host())


LIBRARIES = {
    "ufkit": with_ufkit,
    "cupy": with_cupy,
    "torch": with_torch,
    "jax": with_jax,
    "numba": with_numba,
}


def best_seconds(work: Callable[[], object], rounds: int) -> float:
    """The first round warms up."""
    times = []
    for _ in range(rounds + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times[1:])


def call_microseconds(library: Library, log: Any, has_out: bool) -> float:
    calls = 1000
    x = library.upload(np.ones(1024, "f"))
    keywords = {"out": library.upload(np.ones(1024, "f"))} if has_out else {}

    def burst() -> None:
        for _ in range(calls):
            y = log(x, **keywords)
        assert not library.download(y).any()

    return 1e6 * best_seconds(burst, 3) / calls


def first_call_here(name: str) -> float:
    library = LIBRARIES[name]()
    z = library.upload(np.ones(1024, "F"))
    library.download(z)
    start = time.perf_counter()
    library.download(library.logarithm("complex64")(z))
    return time.perf_counter() - start


def first_call_milliseconds(name: str) -> float:
    """In a new process with empty caches, once its CUDA context is up."""
    with tempfile.TemporaryDirectory() as empty:
        caches = dict.fromkeys(["CUDA_CACHE_PATH", "CUPY_CACHE_DIR", "PYTORCH_KERNEL_CACHE_PATH"], empty)
        return 1e3 * float(subprocess.check_output([sys.executable, __file__, name], env=os.environ | caches))


def report(name: str, host: NDArray[Any]) -> None:
    library = LIBRARIES[name]()
    log = library.logarithm("float32")
    cells = []
    for has_out in (False, True):
        if has_out and not library.takes_out:
            cells.append("")
            continue
        theirs, ours = (call_microseconds(library, function, has_out) for function in (log, ufkit.log))
        cells.append(f"{theirs:.1f}; {ours:.1f}")
    if name == "ufkit":
        trip = best_seconds(lambda: ufkit.log(host, device="cuda"), 2)
    else:
        trip = best_seconds(lambda: library.download(log(library.upload(host))), 2)
    print(
        f"| {name} | {' | '.join(cells)} | {first_call_milliseconds(name):.1f} | {1e3 * trip:.0f} |",
        flush=True,
    )


def main() -> None:
    if reason := ufkit.why_no_cuda():
        sys.exit(f"There is no GPU to time: {reason}")
    print(f"\n{ufkit.devices()[1].name}. Calls on 1024 floats: the library's own log; ufkit's.\n")
    print(
        "| Arrays | Call, us | With `out=`, us | First complex log, ms | 1 GiB from the host and back, ms |"
    )
    print("|---|---|---|---|---|")
    host = np.ones(1 << 28, "f")
    for name in filter(find_spec, LIBRARIES):
        report(name, host)


if __name__ == "__main__":
    print(first_call_here(sys.argv[1])) if sys.argv[1:] else main()
