import json
import re
from pathlib import Path

import pytest


@pytest.fixture
def has_nvcc(ufkit, build):
    """Whether this tree was built with nvcc. If so, `ufkit build` uses the same one."""
    cache = (build / "CMakeCache.txt").read_text()
    if "UFKIT_CUDA:BOOL=ON" not in cache:
        return False
    ufkit.environment["CUDACXX"] = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.*)", cache, re.MULTILINE)[1]
    return True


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
