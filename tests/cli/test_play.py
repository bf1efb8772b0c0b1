import pytest


def crime_of(cli, seed):
    return cli("play", "--seed", seed, input="quit\n").stdout.splitlines()[-1].removeprefix("The Crime: ")


def test_one_seed_is_one_game(cli):
    first, second = (cli("play", "--seed", 5, input="wait\nwait\n").stdout for _ in range(2))
    assert first == second
    assert "Investigation 2, " in first
    assert len({crime_of(cli, seed) for seed in range(5)}) > 1


def test_a_game_is_won_with_parts_of_names(cli):
    crime = crime_of(cli, 3)
    parts = ", ".join(value.split()[-1].upper() for value in crime.split(", "))
    result = cli("play", "--seed", 3, input=f"wait\r\n\nGuess {parts}\nwait\n")
    assert result.stdout.splitlines()[-2:] == ["Solved in 1 day, with 1 Guess.", f"The Crime: {crime}"]
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("guess hugh, wire, bo, revenge", "could be Book Binder or Boarding House"),
        ("guess hugh, wyre, pub, revenge", "Did you mean Piano Wire?"),
        ("guess hugh, wire", "has no Location or Motive"),
        ("guess hugh, wire, pub, revenge\nwait\nguess hugh, wire, pub, debtor", "Wait until day 2."),
        ("wiat", "Did you mean wait?"),
        ("\0\1", "not a text file"),
    ],
)
def test_a_slip_is_explained_and_the_game_goes_on(cli, lines, complaint):
    result = cli("play", "--seed", 1, input=f"{lines}\nwait\n")
    assert complaint in result.stderr
    assert "Investigation 1, " in result.stdout
    assert result.stdout.splitlines()[-1].startswith("The Crime: ")


@pytest.mark.parametrize(
    ("setting", "leads"),
    [
        ("leads=on", 14),
        ("leads=off", 0),
        ("min_open_hours=0", 14),
        ("min_open_hours=12", 28),
        ("min_open_hours=168", 2),
        ("draw=deplete", 14),
    ],
)
def test_a_fortnight_brings_leads(cli, setting, leads):
    lines = cli("play", "--seed", 1, "--set", setting, input="wait\n" * 14).stdout.splitlines()
    assert sum(line.startswith("Investigation") for line in lines) == leads


def test_a_bad_setting_is_refused(cli):
    result = cli("play", "--set", "decoy=any")
    assert (result.exit_code, "Did you mean decoys?" in result.stderr) == (1, True)


def test_the_notebook_knows_what_the_player_does(cli):
    lines = cli("play", "--seed", 1, input="wait\nnotebook\n").stdout
    assert "With 1 Lead and 0 Guesses, 396 of 1,296 Crimes are possible." in lines


def test_gear_and_stats(cli):
    settings = ["--set", "gear_rate=1", "--set", "gear_kinds=Warrant", "--set", "stat_points=2"]
    script = (
        f"spread 0, 2, 0\nguess hugh wire pub revenge\nuse warrant\nwait\nuse warrant {crime_of(cli, 2)}\n"
    )
    result = cli("play", "--seed", 2, *settings, input=script)
    assert result.stderr == "You hold no Gear.\n"
    assert "You may guess again." in result.stdout
    assert "Solved in 1 day, with 2 Guesses." in result.stdout
