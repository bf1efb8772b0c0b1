"""Time one program with one implementation, in a fresh process: `measure.py deerstalker|anydyce FILE`.

It prints the CPU seconds from the text to every output's exact weights, and a digest of the answer.
Imports are not timed, and nor is a first, trivial program.
"""

import gc
import hashlib
import json
import sys
import time
import warnings
from fractions import Fraction
from pathlib import Path


def deerstalker():
    from deerstalker import bignum, run

    bignum.load()
    return lambda source: [
        (name, zip(roll.values, roll.weights, strict=True))
        for name, roll, _ in run(source, language="anydice").outputs
    ]


def anydyce():
    warnings.simplefilter("ignore")
    from anydyce.anydice import Settings, run

    def exactly(source):
        settings = Settings()
        settings.set("anydyce: calculation precision", "exact")
        return [(name, histogram.items()) for name, histogram in run(source, settings=settings)]

    return exactly


def digest(outputs):
    found = hashlib.sha256()
    for name, rows in outputs:
        rows = sorted((int(value), ways) for value, ways in rows if ways)
        out_of = sum(ways for _, ways in rows)
        found.update(name.encode())
        for value, ways in rows:
            found.update(b"%d %x/%x;" % (value, *Fraction(ways, out_of).as_integer_ratio()))
    return found.hexdigest()


if __name__ == "__main__":
    work = {"deerstalker": deerstalker, "anydyce": anydyce}[sys.argv[1]]()
    source = Path(sys.argv[2]).read_text(encoding="utf-8")
    work("function: f X:n { result: X } output [f d2]")
    gc.collect()  # or the clock may catch a sweep of what importing left
    start = time.process_time()
    outputs = work(source)
    print(json.dumps([time.process_time() - start, digest(outputs)]))
