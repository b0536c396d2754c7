#!/usr/bin/env bash
# Usage: gpu-check.sh BUILD_DIR JOBS [CMAKE_ARGUMENT...]
# Runs what only a GPU can show. It uses what the host has: no network, and nothing installed.
set -euo pipefail

build=$1
jobs=$2

fail() {
  echo "gpu-check: $1" >&2
  exit 1
}

nvidia-smi --list-gpus 2>/dev/null | grep '^GPU' || fail "nvidia-smi finds no GPU on this host"
python3 -c 'import hypothesis, pytest' || fail "python3 needs pytest and Hypothesis"
scripts/configure-offline.sh "$build" python3 -DUFKIT_CUDA=ON "${@:3}"
cmake --build "$build" --parallel "$jobs"

export UFKIT_REQUIRE_GPU=1 UFKIT_BUILD_DIR=$build
# JAX would otherwise take most of the GPU from the other libraries.
export XLA_PYTHON_CLIENT_PREALLOCATE=false
"$build/bin/ufkit" devices

# Time on a GPU is scarce, so one failure does not stop the later steps.
failed=()
ctest --test-dir "$build" --parallel "$jobs" --output-on-failure --no-tests=error || failed+=(ctest)
# The test left out only checks tables of constants, with mpmath, which the host need not have.
python3 -m pytest --ignore=tests/sdk/test_coefficients.py || failed+=(pytest)

"$build/bin/ufkit_bench" --benchmark_filter=^cuda || failed+=(benchmarks)
export PYTHONPATH=$build/python
python3 -m bench.compare --targets cuda --filter ^cost/ || failed+=(bench/compare)
python3 bench/fusion.py || failed+=(bench/fusion.py)

((${#failed[@]} == 0)) || fail "failed: ${failed[*]}"
echo "gpu-check: passed in $SECONDS s"
