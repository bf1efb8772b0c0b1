"""Links, invitations and co-hosts, on each database."""

from concurrent.futures import ThreadPoolExecutor

from servers import eventually, refusal


def announced(game):
    return [entry["text"] for entry in game.view()["announcements"]]


def test_a_swapped_link_shuts_out_the_host_and_a_replaced_one_is_announced(api):
    game = api.game()
    with game.stream("Ann") as events:
        own = game.post("/link", "Ann").json()["token"]
        game.act(own, "comment", text="Alone at last")
        assert "commented" not in [event["type"] for _, event in events]
    assert [game.request("GET", "", "Ann").status_code for _ in range(2)] == [401, 401]
    assert game.view(own)["seats"]["Ann"]["private_link"]
    assert game.post("/links", "Bo", name="Ann").status_code == 403
    assert refusal(game.post("/links", "host", name="Anne")) == (
        404,
        "This game has no player called Anne. Did you mean Ann?",
    )
    new = game.post("/links", "host", name="ann").json()
    assert new["link"].endswith(f"/games/{game.id}?link={new['token']}")
    assert game.request("GET", "", own).status_code == 401
    assert not game.view(new["token"])["seats"]["Ann"]["private_link"]
    assert announced(game) == ["Ann swapped their link for a new one.", "The host replaced Ann's link."]


def test_a_link_opens_only_its_own_game(api):
    assert api.game().request("GET", "", api.game().tokens["host"]).status_code == 401


def test_an_invitation_claims_a_free_seat_once_or_takes_a_new_one(api):
    game = api.game(["Ann", "Bo", "Cy"])
    game.view("Ann")
    game.act("Cy", "idle")
    assert game.get("/invitation", "invitation") == {"free_seats": ["Bo"]}
    assert game.request("GET", "/invitation").status_code == 403
    assert game.post("/join", None, name="Bo").status_code == 403
    assert game.post("/join", "invitation", name="Ann").status_code == 409
    with ThreadPoolExecutor(4) as pool:
        claims = list(pool.map(lambda _: game.post("/join", "invitation", name="bo"), range(4)))
    assert sorted(claim.status_code for claim in claims) == [201, 409, 409, 409]
    assert game.request("GET", "", "Bo").status_code == 401
    assert game.view(game.post("/join", "invitation", name="Di").json()["token"])["me"]["name"] == "Di"
    assert game.act("Cy", "return")["idle"] == []
    fresh = game.post("/invitation", "host").json()["token"]
    assert game.post("/join", "invitation", name="Ed").status_code == 401
    assert game.request("DELETE", "/invitation", "host").status_code == 204
    assert game.post("/join", fresh, name="Ed").status_code == 401


def test_a_cohost_hosts_but_cannot_take_the_game(api):
    game = api.game()
    cohost = game.post("/cohosts", "host", name="Zed").json()["token"]
    assert game.act(cohost, "pause")["you"] == {"role": "cohost", "name": "Zed"}
    assert game.request("DELETE", "", cohost).status_code == 403
    assert game.post("/cohosts", cohost, name="Y").status_code == 403
    assert game.request("DELETE", "/cohosts?name=Zed", "host").status_code == 204
    assert game.attempt(cohost, "resume").status_code == 401
    assert announced(game) == ["The host made Zed a co-host.", "Zed is no longer a co-host."]


def test_any_seat_can_become_a_bot(api):
    game = api.game(["Ann"])
    assert game.view(game.post("/seats", "host", name="Bo").json()["token"])["me"]["name"] == "Bo"
    assert game.post("/bots", "host", name="Bo", bot=False).status_code == 204
    assert game.post("/bots", "Ann", name="Bo", bot=True).status_code == 403
    assert game.post("/bots", "Ann", name="Ann", bot=True).status_code == 204
    eventually(lambda: game.view()["comments"])
    assert game.post("/seats", "host", name="Holmes", bot=True).json()["token"] is None
    assert [name for name, seat in game.view()["seats"].items() if seat["bot"]] == ["Ann", "Holmes"]


def test_the_operator_replaces_the_hosts_link_while_the_server_runs(api, cli):
    game = api.game()
    assert f"{game.id}  A test" in cli("relink", "--database", api.database).output
    link = cli("relink", f"{api.url}/games/{game.id}", "--database", api.database).output.strip()
    assert link.startswith(f"{api.url}/games/{game.id}?link=")
    assert game.view(link.partition("=")[2])["you"]["role"] == "host"
    assert game.request("GET", "", "host").status_code == 401
    assert announced(game) == ["The server's operator replaced the host's link."]
