from types import SimpleNamespace

import pytest
import segno
from servers import Process

from deerstalker.web import lan


def test_the_wifi_comes_before_containers_and_loopback_is_left_out(monkeypatch):
    interfaces = {"lo": ["127.0.0.1"], "docker0": ["172.17.0.1"], "en0": [("fe80::1", 0, 2), "10.0.0.7"]}
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip) for ip in ips])
        for name, ips in interfaces.items()
    ]
    monkeypatch.setattr(lan.ifaddr, "get_adapters", lambda: adapters)
    assert lan.addresses() == ["10.0.0.7", "172.17.0.1"]


def test_the_text_is_the_qr_code():
    url = "http://192.168.1.20:8000"
    matrix = [list(map(bool, row)) for row in segno.make_qr(url).matrix_iter(border=2)]
    halves = [[c in dark for c in line] for line in lan.qr_lines(url) for dark in ("▀█", "▄█")]
    assert halves[: len(matrix)] == matrix
    assert [[c == "#" for c in line[::2]] for line in lan.qr_lines(url, ascii=True)] == matrix


@pytest.mark.parametrize(("encoding", "ascii"), [("utf-8", False), ("latin-1", True)])
def test_serve_shows_its_address_as_a_qr_code(tmp_path, encoding, ascii):
    arguments = ["--lan", "--host", "127.0.0.1", "--database", tmp_path / "games.sqlite"]
    served = Process(tmp_path / "errors", *arguments, env={"PYTHONIOENCODING": encoding}).ready()
    try:
        assert served.request("GET", "/").status_code == 200
    finally:
        served.close()
    assert "\n".join(lan.qr_lines(served.url, ascii=ascii)) in served.errors.read_text(encoding)


def test_links_copied_on_the_laptop_name_the_address_that_friends_can_reach(start_server):
    server = start_server(lan=("127.0.0.2",))
    made = server.game().post("/invitation", "host").json()
    assert made["link"].startswith(f"http://127.0.0.2:{server.options.port}/games/")
