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
scripts/require-packages.sh --no-install product tests
python3 -c 'import hypothesis, nanobind, numpy, pytest' || fail "python3 needs NumPy, nanobind, pytest and Hypothesis"

# No preset, since those need Ninja.
cmake -S . -B "$build" -DCMAKE_BUILD_TYPE=Release -DUFKIT_CUDA=ON -DUFKIT_TEST_EMULATOR=OFF \
  -DUFKIT_BUILD_PYTHON=ON -DPython_EXECUTABLE="$(command -v python3)" "${@:3}"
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
for script in gpu_costs fusion; do
  PYTHONPATH=$build/python python3 "bench/$script.py" || failed+=("bench/$script.py")
done

((${#failed[@]} == 0)) || fail "failed: ${failed[*]}"
echo "gpu-check: passed in $SECONDS s"
