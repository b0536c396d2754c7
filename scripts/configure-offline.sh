#!/usr/bin/env bash
# Usage: configure-offline.sh BUILD_DIR PYTHON [CMAKE_ARGUMENT...]
# Configures with what the host has, for a Python of its own: no network, and nothing installed.
set -euo pipefail

scripts/require-packages.sh --no-install product tests
"$2" -c 'import nanobind, numpy' || {
  echo "$2 needs NumPy and nanobind" >&2
  exit 1
}
# No preset, since those need Ninja.
cmake -S . -B "$1" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DUFKIT_TEST_EMULATOR=OFF \
  -DUFKIT_BUILD_PYTHON=ON -DPython_EXECUTABLE="$(command -v "$2")" "${@:3}"
