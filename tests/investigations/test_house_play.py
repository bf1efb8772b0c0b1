import pytest
from sittings import Table

from deerstalker.errors import BadInput, Refused
from deerstalker.game import HOST
from deerstalker.investigations import Settings, deduce
from deerstalker.investigations.reading.threads.assignments import Reader
from deerstalker.investigations.settings.files import SHIPPED, open_rules, read_rules, write_rules
from deerstalker.investigations.settings.typed import CARDS


def book(table, name):
    return deduce(table.view(name)["me"])


def wrong_guess(table):
    crime = table.state.crime.values
    return {
        kind: next(v for v in vs if v != crime[kind]) for kind, vs in table.state.settings.clue_types.items()
    }


def test_a_fact_for_one_player_reaches_no_other_seat():
    table = Table()
    table.do(HOST, "tell_fact", fact="true_value", clue_type="item", name="Ann", reason="A prize")
    item = table.state.crime.values["Item"]
    assert book(table, "Ann").marginals["Item"][item] == 1
    assert book(table, "Bo").marginals["Item"][item] < 1
    ruling = "The host had the referee tell Ann the true Item. Reason: A prize"
    assert table.view(HOST)["rulings"][-1]["text"] == ruling


def test_public_wrong_values_are_new_each_time_and_reach_a_newcomer():
    table = Table()
    for _ in table.state.settings.clue_types["Item"][1:]:
        table.do(HOST, "tell_fact", fact="wrong_value", clue_type="Item", reason="Voted")
    table.do(HOST, "join", name="Zed")
    assert book(table, "Zed").marginals["Item"][table.state.crime.values["Item"]] == 1


@pytest.mark.parametrize(("fact", "answer"), [("all_right", "no"), ("how_many", "1")])
def test_a_fact_about_values(fact, answer):
    table = Table()
    values = {"Suspect": table.state.crime.values["Suspect"], "Item": wrong_guess(table)["Item"]}
    table.do(HOST, "tell_fact", fact=fact, values=values, reason="Voted")
    assert f"right: {answer}." in table.view(HOST)["rulings"][-1]["text"]


def test_a_shown_lead_counts_once():
    table = Table(showing="on")
    table.settle()
    before = book(table, "Bo").marginals
    table.do("Ann", "show_lead", target="Bo", investigation=1)
    after = book(table, "Bo").marginals
    table.do("Ann", "show_lead", target="Bo", investigation=1)
    assert before != after == book(table, "Bo").marginals
    assert table.view("Bo")["me"]["leads"][1:] == [
        table.view("Ann")["me"]["leads"][0] | {"from": "Ann", "shown": True}
    ]


def test_a_bought_guess_is_outside_the_limit():
    table = Table(guess_limit=1, guess_price=2, guess_cooldown_hours=0)
    values = wrong_guess(table)
    with pytest.raises(Refused, match="costs 2 points"):
        table.do("Ann", "buy_guess", values=values)
    table.do(HOST, "adjust_score", name="Ann", points=4, reason="A gift")
    for kind in ("buy_guess", "guess", "buy_guess"):
        table.do("Ann", kind, values=values)
    with pytest.raises(Refused, match="final Guess"):
        table.do("Ann", "guess", values=values)
    assert table.view("Ann")["scores"]["Ann"] == 0


def test_a_quorum_of_active_players_counts_newcomers_and_may_leave_out_the_idle():
    table = Table(3, quorum_of="active")
    current = table.state.investigation
    table.do(HOST, "idle", name=current.roster[0])
    for name in ("Yan", "Zed"):
        table.do(HOST, "join", name=name)
    table.do("Zed", "propose", assignment=dict(zip(current.roster[1:], current.labels, strict=False)))
    shown = table.view(HOST)["investigation"]
    assert (shown["quorum"], shown["tally"][0]["backers"]) == (3, ["Zed"])


@pytest.mark.parametrize("rule", ["stop", "run"])
def test_cooldowns_in_a_pause(rule):
    table = Table(cooldowns_in_pause=rule)
    table.do("Ann", "guess", values=wrong_guess(table))
    due = table.view("Ann")["me"]["may_guess_at"]
    table.do(HOST, "pause")
    table.wait(10)
    table.do(HOST, "resume")
    assert (table.view("Ann")["me"]["may_guess_at"] == due) == (rule == "run")


@pytest.mark.parametrize("name", SHIPPED)
def test_shipped_rules_are_saved_and_opened_unchanged(name):
    settings = Settings.read(open_rules(name))
    assert Settings.read(read_rules(write_rules(settings))).stored() == settings.stored()


@pytest.mark.parametrize("remark", ["# Ours", "// Ours\n\n  // May", "/* Ours */"])
def test_a_comment_may_come_before_rules_in_json(remark):
    assert read_rules(remark + '\n{"draw": "deplete"}') == {"draw": "deplete"}
    with pytest.raises(BadInput, match=f"as JSON.* line {len(remark.splitlines()) + 1} "):
        read_rules(remark + '\n{"draw": deplete}')


def test_a_deck_is_read_back_from_its_words():
    settings = Settings.read(open_rules("alibis"))
    assert Settings.read({"cards": CARDS.read(CARDS.write(settings.shown["cards"]))}).deck == settings.deck


@pytest.mark.parametrize(
    "row", ["Alibis", "2 cards: the true Item and not a wrong Motive", "1 card: an Item"]
)
def test_an_unclear_row_is_refused_by_its_number(row):
    with pytest.raises(BadInput, match="row 2"):
        CARDS.read(f"1 card: the true Item\n{row}")


def test_each_player_gets_a_hand_of_leads_that_are_blurred_separately():
    table = Table(3, leads_each=2, vague_rate=1)
    current = table.state.investigation
    given = dict(zip(current.roster, ["6, 1", "2 and 3", "; ".join(current.labels[3:5])], strict=True))
    with pytest.raises(BadInput, match="gets 2 labels"):
        table.do("Ann", "propose", assignment=given | {"Ann": "1"})
    for name in ("Ann", "Bo"):
        table.do(name, "propose", assignment=given)
    purposes, draw = [], table.chance.draw
    table.chance.draw = lambda key, *which: purposes.append(which[:2]) or draw(key, *which)
    table.wait(24)
    assert [lead["label"] for lead in table.view("Ann")["me"]["leads"]] == list(current.labels[::5])
    blurs = [each for each in purposes if each[0].startswith("blur")]
    assert len(set(blurs)) == len(blurs) == 12


def test_the_desk_reads_hands_and_may_leave_out_the_idle():
    labels = ["Alibi 1", "Witness 2", "Alibi 3", "Alibi 4"]
    meant = {"Ann": "Witness 2; Alibi 4", "Bo": "Alibi 1; Alibi 3"}
    reader = Reader(["Ann", "Bo"], labels, [])
    assert reader.read("Ann: alibi 4 and the witness\nBo: 1, 3") == meant
    assert reader.read("Ann, I am away for 2 days") is None
    with pytest.raises(BadInput, match="1 of their 2"):
        reader.read("Ann: 2, 4\nBo: 1")
    assert Reader(["Ann", "Bo"], labels, [], optional=["Bo"]).read("Ann: 2, 4") == meant
