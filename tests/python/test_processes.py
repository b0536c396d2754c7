"""Import, threads, fork and spawn."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ufkit


def test_import_and_cpu_calls_load_no_driver_and_no_other_library(python, tmp_path):
    loaded = python(
        """
        import sys, numpy
        before = set(sys.modules)
        import ufkit
        ufkit.log(numpy.ones(100_000)), ufkit.log(ufkit.ones(2))
        print({name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
        print("importlib.metadata" in sys.modules)
        """,
        LD_DEBUG="libs",
        LD_DEBUG_OUTPUT=tmp_path / "loader",
    )
    assert loaded.splitlines() == ["{'ufkit'}", "False"]
    # Any CUDA call would have looked for the driver, present or not.
    searches = "".join(log.read_text() for log in tmp_path.glob("loader.*"))
    assert "libufkit" in searches
    assert "libcuda.so" not in searches


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing_works_after_threaded_calls(python, test_plugins, method, device):
    printed = python(
        """
        import functools, multiprocessing, sys, warnings
        import numpy as np, ufkit
        if __name__ == "__main__":
            warnings.filterwarnings("ignore", "This process .* is multi-threaded")
            hypot = ufkit.load(sys.argv[1]).hypot
            threes = np.full(2_000_000, 3.0)
            hypot(threes, threes)
            with multiprocessing.get_context(sys.argv[2]).Pool(2) as pool:
                results = pool.map(functools.partial(hypot, 4.0, device=sys.argv[3]), [threes] * 2)
            print(np.unique(results))
        """,
        test_plugins / "ops.json",
        method,
        device,
        UFKIT_NUM_THREADS=3,
    )
    assert printed == "[5.]"


LARGE_CALLS = {
    "plain": lambda x, ops: ufkit.log(x),
    "cast": lambda x, ops: ufkit.log(x, dtype="f"),
    "given": lambda x, ops: ufkit.log(x[::2], out=x[::2], where=np.True_),
    "broadcast from small": lambda x, ops: ops.hypot(x[:400, None], x[:400]),
    "gufunc": lambda x, ops: ufkit.vecdot(x, x),
}


@pytest.mark.parametrize("call", LARGE_CALLS.values(), ids=LARGE_CALLS)
def test_a_large_call_lets_other_threads_run(call, ops):
    x, go, ran = np.ones(1_000_000), threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    call(x, ops)
    interval = sys.getswitchinterval()
    # The interpreter now never takes the GIL away, so the other thread runs only if a call gives it up.
    sys.setswitchinterval(1000)
    try:
        go.set()
        for _ in range(2000):
            if not ran:
                call(x, ops)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_many_threads_call_at_once(ops):
    def work(seed):
        x = np.full(10 ** (seed % 6), 2.0**seed)
        return ops.add(ufkit.log2(x[::-1]), ufkit.asarray(np.zeros(1)))

    with ThreadPoolExecutor(8) as pool:
        for seed, result in enumerate(pool.map(work, range(200))):
            assert_array_equal(result, seed)


def test_python_may_end_while_a_daemon_thread_is_in_a_call(python):
    assert (
        python("""
        import threading, numpy as np, ufkit
        started = threading.Event()
        def work(x):
            while True:
                started.set()
                ufkit.log(x), ufkit.log(x[::2]), ufkit.asarray(x).copy()
        for _ in range(4):
            threading.Thread(target=work, args=[np.ones(2000)], daemon=True).start()
        started.wait()
        print("done")
    """)
        == "done"
    )
