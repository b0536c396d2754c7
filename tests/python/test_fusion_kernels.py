"""The cache of linked kernels, and what stands in a link's way. `explain` links without a GPU."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import ufkit

pytestmark = pytest.mark.skipif("cuda" not in ufkit.add.devices, reason="built without CUDA")

SCRIPT = """
import sys, ufkit
step = ufkit.load(sys.argv[1]).hypot if sys.argv[1:] else ufkit.multiply
print(ufkit.fuse(lambda a, b: step(a, a) - b).explain("f", "f", device="cuda").splitlines()[-1])
"""
LINKED = "the steps are linked into one kernel."


@pytest.fixture
def explain(python, tmp_path):
    return lambda *table, **environment: python(
        SCRIPT, *table, UFKIT_CACHE_DIR=tmp_path / "cache", **environment
    )


@pytest.fixture
def kernels(tmp_path):
    return lambda: sorted((tmp_path / "cache" / "kernels").iterdir())


@pytest.fixture
def without_nvrtc(tmp_path):
    (tmp_path / "libnvrtc.so.13").write_text("no library")
    return {"LD_LIBRARY_PATH": tmp_path}


@pytest.fixture
def altered_ops(test_plugins, tmp_path):
    """A copy of a plugin, with a pattern in its library replaced."""

    def alter(pattern, replacement):
        library, count = re.subn(pattern, replacement, (test_plugins / "libops.so").read_bytes())
        assert count > 0
        (tmp_path / "libops.so").write_bytes(library)
        return shutil.copy(test_plugins / "ops.json", tmp_path)

    return alter


def test_a_missing_library_is_named_and_a_cached_kernel_needs_none(explain, without_nvrtc):
    assert "one after another, because libnvrtc.so.13 could not be opened" in explain(**without_nvrtc)
    assert explain().endswith(LINKED)
    assert explain(**without_nvrtc).endswith(LINKED)


def test_only_linking_opens_the_libraries(python):
    source = """
        import ufkit
        ufkit.fuse(lambda x: x * x + 1)([1.0, 2.0])
        print([name for name in ("nvrtc", "nvJitLink") if name in open("/proc/self/maps").read()])
    """
    assert python(source) == "[]"


def test_a_damaged_kernel_is_linked_again(explain, kernels):
    explain()
    (file,) = kernels()
    whole = file.read_bytes()
    for damaged in (b"", whole[:-100], whole[:-1] + bytes([whole[-1] ^ 1])):
        file.write_bytes(damaged)
        assert explain().endswith(LINKED)
        assert file.read_bytes() != damaged
        assert len(file.read_bytes()) == len(whole)


def test_a_cache_that_cannot_be_written_does_no_harm(explain, tmp_path):
    # Permissions would not stop root.
    (tmp_path / "cache").write_text("a file")
    assert explain().endswith(LINKED)
    assert (tmp_path / "cache").read_text() == "a file"


def test_processes_may_fill_the_cache_at_once(python, explain, kernels, without_nvrtc, tmp_path):
    source = f"""
        import subprocess, sys
        children = [subprocess.Popen([sys.executable, "-c", {SCRIPT!r}]) for _ in range(3)]
        assert [child.wait() for child in children] == [0, 0, 0]
    """
    assert python(source, UFKIT_CACHE_DIR=tmp_path / "cache").count(LINKED) == 3
    assert len(kernels()) == 1
    assert explain(**without_nvrtc).endswith(LINKED)


def test_threads_may_link_one_function_at_once():
    fused = ufkit.fuse(lambda x: ufkit.exp(x) * 3)
    with ThreadPoolExecutor(4) as pool:
        assert all(
            text.endswith(LINKED) for text in pool.map(lambda t: fused.explain(t, device="cuda"), "ffdd")
        )


def test_the_key_is_a_plugins_code_and_not_its_place(
    explain, kernels, test_plugins, altered_ops, without_nvrtc
):
    explain(test_plugins / "ops.json")
    assert explain(altered_ops(b"ufkit-step-1", b"ufkit-step-1"), **without_nvrtc).endswith(LINKED)
    # The version in the header of each fat binary.
    changed = altered_ops(b"\x50\xed\x55\xba\x01", b"\x50\xed\x55\xba\x02")
    assert "could not be opened" in explain(changed, **without_nvrtc)
    assert len(kernels()) == 1


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        (
            b"ufkit-step-0/cuda-13",
            "the plugin ops has no LTO-IR for hypot that this ufkit can call; build it again",
        ),
        (b"ufkit-step-1/cuda-12", "the plugin ops was built with CUDA 12."),
    ],
)
def test_ir_that_cannot_be_linked_is_named(explain, altered_ops, name, reason):
    assert f"one after another, because {reason}" in explain(altered_ops(b"ufkit-step-1/cuda-13", name))
