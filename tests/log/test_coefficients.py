"""The committed coefficients are the ones that their script prints."""

import subprocess
import sys
from pathlib import Path

PLUGIN = Path(__file__).resolve().parents[2] / "plugins" / "log"


def test_script_prints_the_committed_header():
    command = [sys.executable, PLUGIN / "make_coefficients.py"]
    printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert printed == (PLUGIN / "coefficients.hpp").read_text()
