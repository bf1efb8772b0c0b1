"""Where batches of games are played: here, on every core, or on a Dask cluster."""

from __future__ import annotations

import os
import signal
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
from importlib import import_module
from itertools import islice
from multiprocessing import parent_process
from threading import Thread
from typing import Any, TypeVar

from deerstalker.errors import BadInput, DeerstalkerError
from deerstalker.extras import require_extra

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 10


@dataclass(frozen=True)
class Workers:
    executor: Executor | None = None
    count: int = 1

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
                done, running = wait(running, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        except (BrokenExecutor, CancelledError):
            raise DeerstalkerError("The workers stopped before the games were played. Try again.") from None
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
    with ProcessPoolExecutor(count, initializer=_follow_parent) as executor:
        yield Workers(executor, count)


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
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise BadInput(
                f"The scheduler at {address} has no workers. Start one with: dask worker {address}"
            ) from None
        try:
            yield Workers(client.get_executor(pure=False), max(4, sum(client.nthreads().values())))
        except (
            dask.KilledWorker,
            dask.comm.CommClosedError,
            dask.client.ClosedClientError,
            ModuleNotFoundError,
        ) as error:
            message = (
                "The cluster could not play the games. Check that it is up, with deerstalker on each worker."
            )
            raise DeerstalkerError(f"{message} ({error})") from None
