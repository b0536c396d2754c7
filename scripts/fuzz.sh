#!/usr/bin/env bash
# Usage: fuzz.sh BUILD_DIR JOBS SECONDS [PARSER...]
# Runs libFuzzer on each parser in turn, and stops at the first fault. A later run goes on from the inputs found.
set -euo pipefail

build=$1
jobs=$2
seconds=$3
parsers=("${@:4}")
((${#parsers[@]} > 0)) || parsers=(table signature expression npy literal formula)

scripts/require-packages.sh product ninja fuzz
cmake -S tests/fuzz -B "$build" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-19
cmake --build "$build" --parallel "$jobs"

for parser in "${parsers[@]}"; do
  corpus=$build/corpus/$parser
  log=$build/$parser.log
  mkdir -p "$corpus"
  echo "Fuzzing the $parser parser for $seconds s"
  # The limits on time and memory make a fault of any small input that is not refused quickly.
  if ! UFKIT_FUZZ_TARGET=$parser UFKIT_FUZZ_CORPUS=$corpus "$build/ufkit_fuzz" "$corpus" \
    -max_total_time="$seconds" -max_len=8192 -timeout=20 -malloc_limit_mb=256 \
    -artifact_prefix="$build/$parser-" 2>"$log"; then
    tail -n 60 "$log" >&2
    echo "To repeat it: UFKIT_FUZZ_TARGET=$parser $build/ufkit_fuzz THE_FILE_ABOVE" >&2
    exit 1
  fi
  tail -n 1 "$log"
done
