"""What `ufkit bench` times and prints. How fast anything is, is not tested."""

import pytest


def test_each_loop_and_size_is_set_against_a_copy(ufkit, device):
    result = ufkit.json(
        "bench", "log", "--type=f", "--type=D", "--size=10", "--size=3000", "--device", device
    )
    timings = result["timings"]
    assert [(timing["ufunc"], timing["loop"], timing["size"], timing["bytes"]) for timing in timings] == [
        ("log", "f->f", 10, 80),
        ("log", "f->f", 3000, 24000),
        ("log", "D->D", 10, 320),
        ("log", "D->D", 3000, 96000),
    ]
    for timing in timings:
        assert timing["device"] == result["devices"][0]["device"]
        assert timing["device"].startswith(device)
        assert timing["share_of_copy"] == pytest.approx(timing["copy_seconds"] / timing["seconds"])
        assert timing["elements_per_second"] == pytest.approx(timing["size"] / timing["seconds"])


def test_a_gufuncs_cores_and_parameters(ufkit):
    def timed(*arguments):
        (timing,) = ufkit.json("bench", *arguments, "--size=1000")["timings"]
        return timing["keywords"], timing["size"], timing["bytes"]

    assert timed("matmul", "--type=f") == ("n=16, k=16, m=16", 768, 3 * 768 * 4)
    assert timed("matmul", "--type=f", "--param=k=100", "--param=n=2") == ("n=2, k=100, m=16", 1600, 4 * 1832)
    assert timed("fir_decimate", "--type=D", "--param=step=511") == (
        "step=511, n=256, m=256",
        768,
        3 * (24 * 256 + 16),
    )
    assert timed("quantile_grid", "--type=f", "--param=k=4") == ("n=256, k=4", 768, 3 * 260 * 4)
    assert timed("kepler_solve") == ("", 1000, 29000)


def test_the_table(ufkit):
    lines = ufkit("bench", "log2", "--type=f").stdout.splitlines()
    assert lines[0].split() == ["UFUNC", "LOOP", "DEVICE", "SIZE", "M", "ELEMENTS/S", "GB/S", "OF", "COPY"]
    assert [line.split()[:4] for line in lines[1:4]] == [
        ["log2", "f->f", "cpu", str(2**n)] for n in (10, 16, 22)
    ]
    assert lines[1].endswith("%")
    assert lines[-2].startswith("cpu: ")
    assert lines[-1].startswith("Not run on cuda: ")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["log", "--device=cuda"], 1, "cannot run on cuda: "),
        (["log", "--size=0"], 2, "'0' is not a whole number from 1"),
        (["log", "--param=n=3"], 1, '"n"'),
        (["matmul", "--param=k=-1"], 1, "matmul: the size k "),
        (["matmul", "--param=k=1.5"], 1, "matmul: the size k "),
    ],
)
def test_bad_arguments(ufkit, arguments, status, words):
    assert words in ufkit.error("bench", *arguments, status=status)
