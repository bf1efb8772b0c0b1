"""Worker processes behind a bounded queue. The server never reads a stranger's script itself."""

from __future__ import annotations

import asyncio
import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, NamedTuple, cast

from deerstalker.errors import TooMuchWork
from deerstalker.web.limits import TooMany
from deerstalker.web.playground.limits import ANSWER_BYTES, QUEUE, WAIT_SECONDS, WAY_OUT

# All that a worker is told of the server's environment, which may hold a key or a database's password.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")
_BUSY = "The playground is busy with other scripts."


class Reply(NamedTuple):
    status: int
    body: bytes  # JSON


class Worker:
    def __init__(self) -> None:
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=os.path.abspath(os.sep),
            env=inherited | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, filter(None, sys.path)))},
            start_new_session=True,
        )
        self._jobs, self._answers = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self._ready = False

    def exchange(self, job: bytes) -> bytes:
        """The answer, which lacks its line end if the process died first or said too much."""
        if not self._ready and self._answers.readline(10) != b"ready\n":
            raise RuntimeError("A playground worker did not start.")
        self._ready = True
        with suppress(BrokenPipeError):
            self._jobs.write(job)
            self._jobs.flush()
        return self._answers.readline(ANSWER_BYTES + 10)

    def stop(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self.process.kill()
            else:
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        for pipe in (self._jobs, self._answers):
            with suppress(OSError):
                pipe.close()


class Pool:
    """Up to `size` workers, started when first needed, each giving a job so many `seconds`."""

    def __init__(self, size: int, seconds: float) -> None:
        self.size, self.seconds, self.waiting = size, seconds, 0
        self.idle: list[Worker] = []
        self.busy: set[Worker] = set()
        self._places = asyncio.Semaphore(size)
        # Threads of its own, so that scripts never take those that games are answered on.
        self._threads = ThreadPoolExecutor(2 * size, "playground")

    async def ask(self, job: str, request: Mapping[str, Any]) -> Reply:
        """Have a job of `jobs.JOBS` done. Cancelling this stops the work."""
        await self._queue()
        try:
            line = await self._exchange(json.dumps([job, request]).encode() + b"\n")
        finally:
            self._places.release()
        status, _, body = line.partition(b" ")
        if status not in (b"200", b"422"):
            raise RuntimeError(f"A playground worker failed:\n{json.loads(body)}")
        return Reply(int(status), body)

    def warm(self) -> None:
        """Start a worker now, if there is none, because a job is likely soon."""
        if not self.idle and not self.busy:
            self.idle.append(Worker())

    def close(self) -> None:
        while self.idle:
            self.idle.pop().stop()
        self._threads.shutdown(wait=False)

    async def _queue(self) -> None:
        if self.waiting >= QUEUE:
            raise TooMany(_BUSY, self.seconds)
        self.waiting += 1
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                await self._places.acquire()
        except TimeoutError:
            raise TooMany(_BUSY, self.seconds) from None
        finally:
            self.waiting -= 1

    async def _exchange(self, job: bytes) -> bytes:
        worker, line = self._take(), b""
        self.busy.add(worker)
        try:
            async with asyncio.timeout(self.seconds):
                line = await asyncio.get_running_loop().run_in_executor(self._threads, worker.exchange, job)
        except TimeoutError:
            raise TooMuchWork(
                f"This script ran past the time limit of {self.seconds:g} seconds. {WAY_OUT}"
            ) from None
        finally:
            self.busy.remove(worker)
            if answered := line.endswith(b"\n"):
                self.idle.append(worker)
            else:
                self._threads.submit(worker.stop)  # freeing a large heap takes a while
        if not answered:
            raise TooMuchWork(f"This script was stopped, most likely for want of memory. {WAY_OUT}")
        return line

    def _take(self) -> Worker:
        while self.idle:
            if (worker := self.idle.pop()).process.poll() is None:
                return worker
            worker.stop()
        return Worker()
