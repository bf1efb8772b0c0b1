"""Kills the server 100 times in play, on each database. Fails if an action is lost or a record is wrong."""

import sys
from concurrent.futures import ThreadPoolExecutor

from rig import databases, play_through_kills

kills = int(sys.argv[1]) if sys.argv[1:] else 100
with databases() as both, ThreadPoolExecutor() as pool:
    runs = {name: pool.submit(play_through_kills, url, errors, kills) for name, url, errors in both}
    for name, run in runs.items():
        actions, crimes = run.result()
        print(f"{name}: {kills} kills, {actions:,} acknowledged actions kept, {crimes:,} Crimes verified")
