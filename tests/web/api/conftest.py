import pytest
from servers import Client, Process


# Not for the session: the last servers would go on polling their database to the end of the run.
@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def api(request, tmp_path_factory):
    """The real command: one process on SQLite, and two that take turns on PostgreSQL."""
    folder = tmp_path_factory.mktemp(request.param)
    urls = (
        [folder / "games.sqlite"]
        if request.param == "sqlite"
        else [request.getfixturevalue("postgres")()] * 2
    )
    processes = [Process(folder / "errors", "--database", url, "--rate-limit", 0) for url in urls]
    try:
        client = Client(*(process.ready().url for process in processes))
        client.database = urls[0]
        yield client
        client.http.close()
    finally:
        statuses = [process.close() for process in processes]
    assert statuses == [0] * len(urls)
    assert [line for line in (folder / "errors").read_text().splitlines() if "are kept in" not in line] == []
