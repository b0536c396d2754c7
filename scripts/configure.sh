#!/usr/bin/env bash
# Usage: configure.sh BUILD_DIR product|everything [CMAKE_ARGUMENT...]
# Configures the default preset. `product` leaves out the tests and benchmarks, and so their libraries.
set -euo pipefail

build=$1
scope=$2
options=("${@:3}")

if [[ ${CI-} == true ]]; then
  options+=(-DUFKIT_WERROR=ON)
fi
if [[ $scope == everything ]]; then
  options+=(-DUFKIT_BUILD_TESTS=ON -DUFKIT_BUILD_BENCH=ON)
elif [[ ! -f $build/build.ninja ]]; then
  # Only in a new tree: Ninja forgets the targets that are switched off, and would build them again.
  options+=(-DUFKIT_BUILD_TESTS=OFF -DUFKIT_BUILD_BENCH=OFF)
fi

cmake --preset default -B "$build" --log-level=WARNING "${options[@]}"

if ! grep -qiE '^UFKIT_CUDA:[A-Z]+=(ON|TRUE|YES|1)$' "$build/CMakeCache.txt"; then
  echo "Building for the CPU only. For CUDA, put nvcc on PATH and add CMAKE_ARGS=-DUFKIT_CUDA=ON."
fi
