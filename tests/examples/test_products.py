"""The `products` program, from this build and as a project of its own."""

import re
import shutil
import subprocess

import pytest


def run(*arguments):
    return subprocess.run(list(map(str, arguments)), capture_output=True, text=True)


def check_report(result, n):
    assert result.returncode == 0, result.stderr
    assert re.findall(rf"^(\w+ \w+) on \S+, n = {n}: correct, [\d.]+ GB/s$", result.stdout, re.MULTILINE) == [
        "products float32",
        "rotate float32",
        "products float64",
        "rotate float64",
    ]


@pytest.mark.parametrize("n", [1, 100_003])
def test_the_program_checks_both_functions(build, n):
    check_report(run(build / "bin" / "products", n), n)


@pytest.mark.parametrize("length", ["0", "-5", "1e8", "many", ""])
def test_a_bad_length(build, length):
    result = run(build / "bin" / "products", length)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"positive 64-bit integer, not '{length}'" in result.stderr


def test_it_builds_outside_the_tree(build, repository, tmp_path):
    source = shutil.copytree(repository / "examples" / "products", tmp_path / "products")
    # The tests of softsign cover a stranger's CUDA build, which takes much longer.
    configure = ["-S", source, "-B", source / "build", f"-DCMAKE_PREFIX_PATH={build}", "-DUFKIT_CUDA=OFF"]
    for arguments in [configure, ["--build", source / "build"]]:
        result = run("cmake", *arguments)
        assert result.returncode == 0, result.stdout + result.stderr
    check_report(run("env", "CUDA_VISIBLE_DEVICES=", source / "build" / "products", 1000), 1000)
