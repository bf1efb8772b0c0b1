"""Actions a second, with 1,000 games and 500 open streams, beside the same server's /healthz.

All on loopback, for a fixed time. Exits with 1 if actions come at under a tenth of the rate of /healthz.
"""

import asyncio
import json
import re
import sys
import time
from contextlib import closing
from random import Random
from statistics import quantiles
from urllib.parse import urlsplit

from rig import Process, databases

GAMES, STREAMS, CLIENTS = 1000, 500, 16
# The two loads take turns, so that anything else on the machine slows both alike.
TURNS, SECONDS = 5, 2


def request(path, token=None, body=None):
    """Bytes, since an ordinary client would use more of the machine than the server does."""
    text = json.dumps(body) if body else ""
    lines = [
        f"{'POST' if body else 'GET'} {path} HTTP/1.1",
        "Host: localhost",
        f"Content-Length: {len(text)}",
    ]
    return "\r\n".join([*lines, *([f"Authorization: Bearer {token}"] if token else []), "", text]).encode()


async def ask(port, requests, random, waits):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    end = time.perf_counter() + SECONDS
    while (start := time.perf_counter()) < end:
        writer.write(random.choice(requests))
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        assert head.startswith(b"HTTP/1.1 200"), body
        waits.append(time.perf_counter() - start)
    writer.close()


async def watch(port, game, heard):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(request(f"/api/games/{game.id}/events", game.tokens["Ann"]))
    assert (await reader.readline()).startswith(b"HTTP/1.1 200")
    heard[game.id] = 0
    with closing(writer):
        async for line in reader:
            heard[game.id] += b'"commented"' in line


async def measure(port, games):
    heard, random = {}, Random(1)
    watchers = [asyncio.create_task(watch(port, game, heard)) for game in games[:STREAMS]]
    async with asyncio.timeout(60):
        while len(heard) < STREAMS:
            await asyncio.sleep(0.1)
    comment = {"type": "comment", "text": "The butler has an alibi, but I do not believe a word of it."}
    loads = (
        [request("/healthz")],
        [request(f"/api/games/{g.id}/actions", g.tokens["Bo"], comment) for g in games],
    )
    waits, spent = ([], []), [0, 0]
    for turn in [0, 1] * TURNS:
        start = time.perf_counter()
        await asyncio.gather(*(ask(port, loads[turn], random, waits[turn]) for _ in range(CLIENTS)))
        spent[turn] += time.perf_counter() - start
    await asyncio.sleep(2)
    assert heard == {game.id: game.view()["comment_count"] for game in games[:STREAMS]}, (
        "A stream missed one."
    )
    for watcher in watchers:
        watcher.cancel()
    return len(waits[0]) / spent[0], len(waits[1]) / spent[1], quantiles(waits[1], n=100)


def report(name, url, errors, workers):
    with closing(
        Process(errors, "--database", url, "--rate-limit", 0, "--workers", workers).ready()
    ) as server:
        games = [server.game() for _ in range(GAMES)]
        health, actions, waits = asyncio.run(measure(urlsplit(server.url).port, games))
    times = f"{waits[49] * 1e3:.0f} ms | {waits[98] * 1e3:.0f} ms"
    print(f"| {name} | {workers} | {actions:,.0f} | {times} | {health:,.0f} | {actions / health:.2f} |")
    return actions / health


print("| Database | Processes | Actions a second | Median | p99 | /healthz a second | Ratio |")
with databases() as (sqlite, postgresql):
    sys.exit(min(report(*sqlite, 1), report(*postgresql, 1), report(*postgresql, 2)) < 0.1)
