import json
from pathlib import Path

import pytest


@pytest.fixture
def has_nvcc(build):
    """Whether CMake found the compiler, as `ufkit build` then must."""
    return "UFKIT_CUDA:BOOL=ON" in (build / "CMakeCache.txt").read_text()


@pytest.fixture
def write_plugin(ufkit):
    """Writes the plugin p, with one ufunc u, to the folder p. The body starts on line 2 of p/p.hpp."""

    def write(body, **keys):
        folder = Path("p")
        folder.mkdir(exist_ok=True)
        (folder / "p.hpp").write_text(f"#include <ufkit/sdk.hpp>\n{body}\n")
        ufunc = {"kernel": "K", "loops": ["f->f"], **keys}
        table = {"format": 1, "plugin": "p", "sources": ["p.hpp"], "ufuncs": {"u": ufunc}}
        (folder / "p.json").write_text(json.dumps(table))
        return folder

    return write
