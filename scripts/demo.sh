#!/usr/bin/env bash
# Usage: demo.sh PATH_TO_UFKIT
set -euo pipefail

ufkit=$1
samples=examples/data/samples.npy

show_and_run() {
  printf '\n$ %s\n' "$ufkit $*"
  "$ufkit" "$@"
}

show_and_run devices
printf '\n%s holds 1, 2, e, 10 and 0.5, 1000, 1024, 0.\n' "$samples"
for name in log log2 log10; do
  show_and_run run "$name" "$samples"
done
