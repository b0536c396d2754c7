"""Times one-element calls beside NumPy's own, and the import, and prints a table."""

import subprocess
import sys
import timeit

import numpy as np

import ufkit

ROUNDS = 30
CALLS_PER_ROUND = 5000
CASES = {
    "float64": "log(x)",
    "float64, with `out=`": "log(x, out=out)",
    "int32, which needs a cast": "log(integers)",
    "with `dtype=`": "log(x, dtype='f')",
    "with `where=`": "log(x, out=out, where=mask)",
    "a Python float": "log(2.0)",
    "a gufunc": "vecdot(x, x)",
}
OPERANDS = {"x": np.ones(1), "out": np.ones(1), "integers": np.ones(1, "i"), "mask": np.ones(1, bool)}


def nanoseconds_side_by_side(statement: str) -> list[float]:
    """Ours and NumPy's, taken in turn so that both meet the same noise."""
    timers = [
        timeit.Timer(statement, globals=OPERANDS | {"log": library.log, "vecdot": library.vecdot})
        for library in (ufkit, np)
    ]
    rounds = [[timer.timeit(CALLS_PER_ROUND) for timer in timers] for _ in range(ROUNDS)]
    return [1e9 * min(times) / CALLS_PER_ROUND for times in zip(*rounds, strict=True)]


def import_milliseconds() -> float:
    """In a new process that has imported NumPy."""
    script = "import numpy, time; t = time.perf_counter(); import ufkit; print(time.perf_counter() - t)"
    return 1e3 * min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(10))


def main() -> None:
    print(
        f"\nOne element; best of {ROUNDS} rounds, beside NumPy {np.__version__}. The goal is 1.5 or less.\n"
    )
    print("| Call | ufkit, ns | Times NumPy's cost |\n|---|---|---|")
    for name, statement in CASES.items():
        ours, theirs = nanoseconds_side_by_side(statement)
        print(f"| {name} | {ours:.0f} | {ours / theirs:.2f} |")
    print(f"\n`import ufkit` takes {import_milliseconds():.1f} ms after NumPy's. The goal is under 50.")


if __name__ == "__main__":
    main()
