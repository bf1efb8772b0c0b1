from servers import Process


def test_a_game(server):
    game = server.game()
    with game.stream("Ann") as events:
        game.agree()
        server.wait(hours=24)
        assert next(e for _, e in events if e["type"] == "lead_sent")
    assert game.get("/record")["in_play"]
    assert server.request("GET", "/openapi.json").status_code == 200


def test_the_command(tmp_path):
    server = Process(tmp_path / "errors", "--database", tmp_path / "x.db").ready()
    game = server.game()
    with game.stream() as events:
        next(events)
        server.process.terminate()
        list(events)
    assert server.process.wait() == 0
    print(server.errors.read_text())
