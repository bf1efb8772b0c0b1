"""Times the dice engine beside icepool and dyce, and checks that all give the same fractions.

    python benchmarks/dice [--other-sizes] [WORKLOAD …]

Needs Python 3.12 or later and the `bench` extra. Prints Markdown, and fails if any answer differs.
"""

import argparse
import compileall
import json
import os
import platform
import subprocess
import sys
import time
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean, median

from measure import peak_mb
from workloads import GROWTH, GUARDS, HARD, HEADLINE, WORKLOADS

LIBRARIES = ("deerstalker", "icepool", "dyce", "scripts")
COMMAND = (sys.executable, "-m", "deerstalker")
REPEATS, SLOW_S, GIVE_UP_S = 5, 2, 60


def measure(*arguments):
    """One run in a fresh process: a dict, or None if the library cannot say it or takes too long."""
    command = [sys.executable, Path(__file__).with_name("measure.py"), *map(str, arguments)]
    try:
        return json.loads(
            subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=GIVE_UP_S).stdout
        )
    except subprocess.TimeoutExpired:
        return None


def least(runs):
    return runs[0] and {key: min(run[key] for run in runs if run) for key in runs[0]}


def compare(workload, sizes):
    """Each library's best of several runs, taken in turns so that a busy moment hits all alike."""
    runs = {library: [] for library in LIBRARIES}
    for _ in range(REPEATS):
        for library, so_far in runs.items():
            if not so_far or (so_far[0] and so_far[0]["table"] < SLOW_S):
                so_far.append(measure(library, workload, sizes))
    if len({run["digest"] for so_far in runs.values() for run in so_far if run}) != 1:
        sys.exit(f"The answers to {workload} differ: {runs}")
    return {library: least(so_far) for library, so_far in runs.items()}


def ratio(result, peer, clock="table"):
    return result[peer][clock] / result["deerstalker"][clock] if result[peer] else None


def figure(number):
    return "-" if number is None else f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(names, which):
    row(
        "Workload",
        "deerstalker",
        "icepool",
        "dyce",
        "Script",
        "× icepool",
        "× dyce",
        "× icepool, reduced",
        "MB, ours / icepool",
    )
    row("---", *["--:"] * 8)
    results = {}
    for name in names:
        results[name] = result = compare(name, WORKLOADS[name][which])
        times = [figure(result[library] and result[library]["table"] * 1000) for library in LIBRARIES]
        ratios = [ratio(result, "icepool"), ratio(result, "dyce"), ratio(result, "icepool", "fractions")]
        peaks = " / ".join(f"{result[library]['peak']:.0f}" for library in LIBRARIES[:2] if result[library])
        row(name.replace("_", "-"), *times, *map(figure, ratios), peaks)
    return results


def means(results):
    row("Geometric mean", "Workloads", "Ratio")
    row("---", "--:", "--:")
    headline = [results[name] for name in HEADLINE]
    views = {
        "Headline, against icepool": [ratio(r, "icepool") for r in headline],
        "Without the two big sums": [
            ratio(results[n], "icepool") for n in HEADLINE if not n.startswith("sum")
        ],
        "Against the faster of icepool and dyce": [
            min(filter(None, (ratio(r, "icepool"), ratio(r, "dyce")))) for r in headline
        ],
        "With every weight reduced to a Fraction": [ratio(r, "icepool", "fractions") for r in headline],
        "As scripts, compiling included": [r["icepool"]["table"] / r["scripts"]["table"] for r in headline],
        "Headline and guards, against icepool": [
            ratio(results[name], "icepool") for name in HEADLINE | GUARDS
        ],
    }
    for view, ratios in views.items():
        row(view, len(ratios), f"{geometric_mean(ratios):.0f}x")
    lost = [n for n, r in results.items() if any((ratio(r, peer) or 1) < 1 for peer in ("icepool", "dyce"))]
    print(f"\nWorkloads on which a peer is faster: {', '.join(lost) or 'none'}.")


def growth():
    row("Ten times the dice", "Answer grows", "Time grows", "Time, ms", "Memory added, MB", "Answer, MB")
    row("---", *["--:"] * 5)
    for name, sizes in GROWTH.items():
        small, large = (
            least([measure("deerstalker", name, s, "table") for _ in range(3)])
            for s in (HEADLINE[name][0], sizes)
        )
        grows = [f"{large[key] / small[key]:.1f}x" for key in ("bits", "table")]
        label = "{}d{}".format(*sizes) + (f"kh{sizes[2]}" if sizes[2:] else "")
        row(
            label,
            *grows,
            figure(large["table"] * 1000),
            f"{large['grown']:.0f}",
            f"{large['bits'] / 2**23:.1f}",
        )


def start_up():
    # pip compiled icepool's bytecode, but leaves that of an editable install to be written on first use.
    compileall.compile_dir(Path(find_spec("deerstalker").origin).parent, quiet=1)
    ours = [*COMMAND, "run", "theorize", "--format", "json"]
    seconds = ([], [])
    for _ in range(30):
        for command, times in zip((ours, [sys.executable, "-c", "import icepool"]), seconds, strict=True):
            start = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
    run, peer = (1000 * median(times) for times in seconds)
    print(f"`run theorize --format json` takes {run:.0f} ms: {run / peer:.2f} times `import icepool`.")
    command = [*COMMAND, "odds", "1000d6", "--format", "json"]
    _, _, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    print(f"`odds 1000d6 --format json` peaks at {peak_mb(usage):.0f} MB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--other-sizes", action="store_true", help="use other dice, to show that no size is special"
    )
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help="run only these")
    options = parser.parse_args()
    peers = ", ".join(f"{peer} {version(peer)}" for peer in ("icepool", "dyce"))
    print(f"Python {platform.python_version()}, {peers}. Times are in milliseconds.\n")
    results = table(
        [n.replace("-", "_") for n in options.names] or HEADLINE | GUARDS | HARD, options.other_sizes
    )
    if not options.names:
        for part in (lambda: means(results), growth, start_up):
            print()
            part()


if __name__ == "__main__":
    main()
