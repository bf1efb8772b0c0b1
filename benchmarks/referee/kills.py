"""Kills the server 100 times in play, on each database. Fails if an action is lost or a record is wrong."""

import sys

from rig import databases, play_through_kills

kills = int(sys.argv[1]) if sys.argv[1:] else 100
for name, url, errors in databases():
    actions, crimes = play_through_kills(url, errors, kills)
    print(f"{name}: {kills} kills, {actions:,} acknowledged actions kept, {crimes:,} Crimes verified")
