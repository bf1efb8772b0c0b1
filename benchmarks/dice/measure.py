"""One cold measure, in a process of its own: `measure.py LIBRARY WORKLOAD SIZES [table]`. Prints JSON."""

import ast
import gc
import hashlib
import importlib
import json
import resource
import sys
from fractions import Fraction
from time import process_time


def rows(answer, library):
    if isinstance(answer, Fraction):
        return [((), answer)]
    if isinstance(answer, dict):
        return [
            ((key, label), chance) for key, part in answer.items() for label, chance in rows(part, library)
        ]
    return library.chances(answer)


def flat(key):
    if isinstance(key, tuple):
        return [number for part in key for number in flat(part)]
    return [int(part) for part in str(key).split(",")]


def peak_mb(usage=None):
    usage = usage or resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main(name, workload, sizes, table_only=False):
    library = importlib.import_module(f"with_{name}")
    if not (spelling := getattr(library, workload, None)):
        return None
    sizes, idle = ast.literal_eval(sizes), peak_mb()
    gc.collect()  # or the clock may catch a sweep of what importing left
    start = process_time()
    answer = spelling(*sizes)
    table = process_time()
    measure = {"table": table - start, "peak": peak_mb(), "grown": peak_mb() - idle}
    if table_only:
        return measure | {"bits": sum(ways.bit_length() for ways in answer.weights)}
    resumed = process_time()
    chances = rows(answer, library)
    measure["fractions"] = measure["table"] + process_time() - resumed
    sys.set_int_max_str_digits(0)
    lines = sorted((flat(key), chance) for key, chance in chances if chance)
    text = "".join(f"{','.join(map(str, key))}:{p.numerator}/{p.denominator}\n" for key, p in lines)
    return measure | {"digest": hashlib.sha256(text.encode()).hexdigest()}


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
