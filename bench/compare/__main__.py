"""Runs the same work through ufkit and each installed peer, and writes JSON, a table and a chart."""

import argparse
import datetime
import json
import os
import platform
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import ufkit

from .chart import svg
from .rows import all_rows
from .table import Record, lead, markdown

THREAD_VARIABLES = ["UFKIT_NUM_THREADS", "NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "NUMEXPR_MAX_THREADS"]
HELD_TO_AVX2 = {
    "UFKIT_CPU_ISA": "avx2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512F AVX512CD AVX512_SKX AVX512_ICL AVX512_SPR",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
}
CORES = sorted(os.sched_getaffinity(0))


def target_list(text: str) -> list[str]:
    targets = text.split(",")
    for target in targets:
        if target != "cuda" and target not in map(str, range(1, len(CORES) + 1)):
            raise argparse.ArgumentTypeError(
                f"{target!r} is not cuda or a thread count from 1 to {len(CORES)}"
            )
    return targets


def pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="compare", description=__doc__)
    add = parser.add_argument
    add("--filter", type=pattern, default="", help="only rows whose names match this regular expression")
    add("--peers", type=pattern, default="", help="only peers whose names match")
    add(
        "--targets",
        type=target_list,
        help="cuda and CPU thread counts, such as 1,2,4; by default cuda, 1, all",
    )
    add("--avx2", action="store_true", help="hold every library to AVX2")
    add(
        "--elements",
        type=int,
        help="the size of the large rows, in place of 2^28 on a GPU and 2^24 on the CPU",
    )
    add("--budget", type=float, default=0.045, help="seconds of timing for each library on each row")
    add("--output", type=Path, default=Path(os.environ.get("UFKIT_BUILD_DIR", "build"), "compare"))
    options = parser.parse_args()
    if options.elements is not None and options.elements < 16:
        parser.error("--elements must be at least 16")
    names = [row.name for row in all_rows(True, options.elements)]
    if not any(re.search(options.filter, name) for name in names):
        parser.error(f"--filter matches none of the rows: {' '.join(names)}")
    if options.targets is None:
        options.targets = [*([] if ufkit.why_no_cuda() else ["cuda"]), *dict.fromkeys(["1", str(len(CORES))])]
    elif "cuda" in options.targets and (reason := ufkit.why_no_cuda()):
        parser.error(f"there is no GPU to time: {reason}")
    return options


def run_target(name: str, cores: list[int], options: argparse.Namespace) -> Record:
    """Libraries read their threads and instruction sets as they load, so each target has its own process."""
    device, threads = ("cuda", len(cores)) if name == "cuda" else ("cpu", int(name))
    title = "CUDA" if device == "cuda" else f"CPU, {threads} thread{'s' * (threads > 1)}"
    settings = {key: getattr(options, key) for key in ("filter", "peers", "elements", "budget")}
    target: Record = {"title": title, "device": device, "threads": threads}
    environment = {**os.environ, **dict.fromkeys(THREAD_VARIABLES, str(threads))}
    environment.update(HELD_TO_AVX2 if options.avx2 else {})
    # JAX would otherwise take most of the GPU from the other libraries.
    environment["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    if device == "cpu":
        environment["JAX_PLATFORMS"] = "cpu"
    request = json.dumps(settings | target | {"cores": cores[:threads]})
    with subprocess.Popen(
        [sys.executable, "-m", f"{__package__}.measure", request],
        env=environment,
        stdout=subprocess.PIPE,
    ) as process:
        records: list[Any] = []
        for line in process.stdout or []:
            records.append(row := json.loads(line))
            if "libraries" in row:
                ahead = lead(row)
                note = f"{ahead[0]:.2f} times {ahead[1]}" if ahead else ""
                print(f"{title}: {row['name']:28} {note}", file=sys.stderr)
    if process.returncode != 0:
        print(f"compare: {title} ended early, with status {process.returncode}", file=sys.stderr)
    facts = records[0] if records else {"hardware": "Unknown", "versions": {}}
    return target | facts | {"is_complete": process.returncode == 0, "rows": records[1:]}


def run_targets(options: argparse.Namespace) -> list[Record]:
    done: dict[str, Record] = {}
    # With cores to spare, one CPU thread and the GPU hardly meet, and side by side they save two minutes.
    if {"cuda", "1"} <= set(options.targets) and len(CORES) >= 8:
        with ThreadPoolExecutor() as pool:
            alone = pool.submit(run_target, "1", CORES[-1:], options)
            done = {"cuda": run_target("cuda", CORES[:-1], options), "1": alone.result()}
    return [done.get(name) or run_target(name, CORES, options) for name in options.targets]


def main() -> None:
    options = parse_arguments()
    options.output.mkdir(parents=True, exist_ok=True)
    start = time.perf_counter()
    targets = run_targets(options)
    report = {
        "date": datetime.date.today().isoformat(),
        "python": platform.python_version(),
        "held_to_avx2": options.avx2,
        "seconds": round(time.perf_counter() - start),
        "targets": targets,
    }
    files = {
        "results.json": json.dumps(report, indent=1),
        "table.md": markdown(report),
        "chart.svg": svg(report),
    }
    for name, content in files.items():
        (options.output / name).write_text(content, encoding="utf-8")
    print(f"{files['table.md']}\nWrote {', '.join(files)} in {options.output}, after {report['seconds']} s.")
    faults = [
        f"{target['title']}: {row['name']}"
        for target in targets
        for row in target["rows"]
        if any("problem" in cell for name, cell in row["libraries"].items() if name.startswith("ufkit"))
    ]
    faults += [target["title"] for target in targets if not target["is_complete"]]
    if faults:
        sys.exit(f"compare: wrong or unfinished: {'; '.join(faults)}")


if __name__ == "__main__":
    main()
