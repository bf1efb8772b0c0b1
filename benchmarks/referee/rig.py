"""What the referee's benchmarks share: each database, and the tests' way of starting servers."""

import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[2] / "tests"))

from crashes import play_through_kills
from postgres import Cluster
from servers import Client, Process

__all__ = ["Client", "Process", "databases", "play_through_kills"]

# So that a run that is stopped still stops its servers.
signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))


def databases():
    """The name and URL of each kind of database, empty, and a file for its server's errors."""
    with TemporaryDirectory() as folder:
        yield "SQLite", f"sqlite:///{folder}/games.sqlite", Path(folder, "sqlite.log")
        with Cluster() as cluster:
            yield "PostgreSQL", cluster.url, Path(folder, "postgresql.log")
