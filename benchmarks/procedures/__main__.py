"""Time procedures beside icepool, and check that their answers are equal.

    python benchmarks/procedures [PROBLEM ...]

Each figure is CPU time in a fresh process, the best of `--runs`. Imports are left out and compiling is
counted. It needs the extra `bench`.
"""

import argparse
import gc
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path
from statistics import geometric_mean

PROBLEMS = Path(__file__).parent / "problems"


def ours(name):
    import deerstalker

    source = (PROBLEMS / f"{name}.dice").read_text(encoding="utf-8")
    deerstalker.run("def f():\n    return roll(d2)\noutput(f())")  # to finish importing
    return lambda: [output.value for output in deerstalker.run(source).outputs]


def theirs(name):
    import with_icepool

    (2 @ with_icepool.ip.d2).mean()
    return getattr(with_icepool, name.replace("-", "_"))


def once(side, name):
    answer = {"ours": ours, "theirs": theirs}[side](name)
    gc.collect()  # or the clock may catch a sweep of what importing left
    start = time.process_time()
    values = answer()
    print(time.process_time() - start, *map(Fraction, values))


def measure(side, name, runs):
    command = [sys.executable, __file__, "--once", side, name]
    lines = [subprocess.check_output(command, text=True).split() for _ in range(runs)]
    return min(float(line[0]) for line in lines), lines[0][1:]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("problems", nargs="*", default=sorted(path.stem for path in PROBLEMS.glob("*.dice")))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--once", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.once:
        return once(options.once, *options.problems)
    print("| Problem | Ours, ms | icepool, ms | Ratio |\n|---|--:|--:|--:|")
    ratios = {}
    for name in options.problems:
        (mine, answer), (peer, expected) = (measure(side, name, options.runs) for side in ("ours", "theirs"))
        if answer != expected:
            sys.exit(f"{name}: the answers differ")
        ratios[name] = peer / mine
        print(f"| {name} | {mine * 1000:.1f} | {peer * 1000:.1f} | {ratios[name]:.1f} |", flush=True)
    least = min(ratios, key=ratios.get)
    print(f"\n{geometric_mean(ratios.values()):.1f}x icepool; least {ratios[least]:.2f}x, on {least}")
    return None


if __name__ == "__main__":
    main()
