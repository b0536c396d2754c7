"""The catalogue is tested through the Python package, which tests/python finds and gives its devices."""

import importlib.util
from pathlib import Path

import numpy as np
import pytest

_spec = importlib.util.spec_from_file_location(
    "package_setup", Path(__file__).parents[1] / "python/conftest.py"
)
_package_setup = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(_package_setup)

gpu, device = _package_setup.gpu, _package_setup.device


@pytest.fixture(autouse=True)
def _quiet_numpy():
    with np.errstate(all="ignore"):
        yield
