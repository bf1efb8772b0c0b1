"""What the referee's benchmarks share: each database, and the tests' way of starting servers."""

import signal
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[2] / "tests"))

from crashes import play_through_kills
from postgres import Cluster
from servers import Process

__all__ = ["Process", "databases", "play_through_kills"]

# So that a run that is stopped still stops its servers.
signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))


@contextmanager
def databases():
    """The name and URL of each kind of database, empty, and a file for its server's errors."""
    with TemporaryDirectory() as folder, Cluster() as cluster:
        yield [
            ("SQLite", f"sqlite:///{folder}/games.sqlite", Path(folder, "sqlite.log")),
            ("PostgreSQL", cluster.url, Path(folder, "postgresql.log")),
        ]
