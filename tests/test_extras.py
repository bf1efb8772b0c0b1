import sys

import pytest


@pytest.mark.parametrize(
    ("extra", "module", "command"),
    [
        ("cluster", "distributed", "simulate --cluster tcp://127.0.0.1:1"),
        ("lsp", "pygls", "lsp"),
        ("notify", "apprise", "serve --allow-notices json://127.0.0.1/"),
        ("postgres", "psycopg", "relink --database postgresql://127.0.0.1:1/games"),
    ],
)
def test_a_missing_extra_gives_the_line_that_installs_it(cli, monkeypatch, extra, module, command):
    monkeypatch.setitem(sys.modules, module, None)
    result = cli(*command.split())
    assert result.exit_code == 1
    assert sys.executable in result.stderr
    assert f'-m pip install "deerstalker[{extra}]"' in result.stderr
