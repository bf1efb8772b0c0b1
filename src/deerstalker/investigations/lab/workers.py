"""Where batches of games are played: here, on every core, or on a Dask cluster."""

from __future__ import annotations

import logging
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import islice
from multiprocessing import parent_process
from pkgutil import resolve_name
from threading import Thread
from typing import Any, TypeVar

from deerstalker import __version__
from deerstalker.errors import BadInput, DeerstalkerError
from deerstalker.extras import require_extra

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 10
QUIET_SECONDS = 20

_CLUSTER_FAILED = "The cluster stopped before the games were played. Check that it is up, and try again."


@dataclass(frozen=True)
class Workers:
    executor: Executor | None = None
    count: int = 1
    # Called when no job has ended for a while. It raises if none ever will.
    check: Callable[[], None] = lambda: None

    def each(self, work: Callable[[T], R], jobs: Iterable[T]) -> Iterator[R]:
        """The results in any order. Few jobs are out at a time, so memory does not grow with their number."""
        if self.executor is None:
            yield from map(work, jobs)
            return
        waiting, running = iter(jobs), set[Future[R]]()
        try:
            while running := running | {
                self.executor.submit(work, job) for job in islice(waiting, 3 * self.count - len(running))
            }:
                done, running = wait(running, QUIET_SECONDS, FIRST_COMPLETED)
                if not done:
                    self.check()
                yield from (future.result() for future in done)
        finally:
            for future in running:
                future.cancel()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local(count: int) -> Iterator[Workers]:
    if count == 1:
        yield Workers()
        return
    if sys.platform == "win32":
        count = min(count, 61)  # the most that it can wait on
    try:
        with ProcessPoolExecutor(count, initializer=_follow_parent) as executor:
            yield Workers(executor, count)
    except BrokenExecutor:
        raise DeerstalkerError(
            "The workers stopped before the games were played. Try again, or use one worker. "
            'In a Python script, call simulate under `if __name__ == "__main__":`.'
        ) from None


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    require_extra("cluster")
    dask: Any = import_module("distributed")
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise BadInput(
            f"No Dask scheduler answers at {address}. An address looks like tcp://HOST:8786."
        ) from None
    check = partial(_require_ready, client, address)
    with _hushed("distributed.client"), client:
        try:
            check()
            yield Workers(client.get_executor(pure=False), max(4, sum(client.nthreads().values())), check)
        except (CancelledError, dask.KilledWorker, dask.comm.CommClosedError, dask.client.ClosedClientError):
            raise DeerstalkerError(_CLUSTER_FAILED) from None


def _require_ready(client: Any, address: str) -> None:
    """Dask itself would wait for ever, for a worker to come or for one that cannot unpack its job."""
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError:
        raise BadInput(
            f"The scheduler at {address} has no workers. Start one with: dask worker {address}"
        ) from None
    ask = resolve_name, "deerstalker:__version__"
    try:
        versions = {client.run_on_scheduler(*ask), *client.run(*ask, on_error="return").values()}
    except ImportError:
        versions = set()
    # A worker that is just leaving gives an OSError.
    if {each for each in versions if not isinstance(each, OSError)} != {__version__}:
        raise BadInput(f"Install deerstalker {__version__} on the cluster's scheduler and on every worker.")


@contextmanager
def _hushed(library: str) -> Iterator[None]:
    """Dask logs a page of traceback when its scheduler goes away."""
    logger = logging.getLogger(library)
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)
