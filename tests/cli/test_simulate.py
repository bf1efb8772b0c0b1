import csv
import io
import json

import pytest

QUICK = ("simulate", "--games", 200, "--seed", 1)


def test_every_format_tells_the_same_mean(cli, tmp_path):
    mean = json.loads(cli(*QUICK, "--format", "json").stdout)["mean_days"]
    first = next(csv.DictReader(io.StringIO(cli(*QUICK, "--format", "csv").stdout)))
    assert (first["figure"], float(first["value"])) == ("mean_days", mean)
    cli(*QUICK, "--format", "html", "-o", page := tmp_path / "lab.html")
    for shown in (cli(*QUICK).stdout, page.read_text(encoding="utf-8")):
        assert f"Mean {mean:.3f}" in shown
        assert "Wins by seat" in shown
    assert "<svg" in page.read_text(encoding="utf-8")


def test_a_saved_csv_keeps_its_accents_in_a_spreadsheet(cli, tmp_path):
    cli(*QUICK, "--sweep", "replies=Kühl/Kühl/Warm/Warm/Gelöst,pegs", "--format", "csv", "-o", tmp_path / "a")
    assert (tmp_path / "a").read_text(encoding="utf-8").startswith("\ufeffreplies,")


def test_a_sweep_runs_every_combination(cli):
    sweep = (*QUICK, "--sweep", "players=1,8", "--sweep", "decoys=any,distinct")
    runs = json.loads(cli(*sweep, "--format", "json").stdout)["runs"]
    assert [tuple(run["inputs"].values()) for run in runs] == [
        (1, "any"),
        (1, "distinct"),
        (8, "any"),
        (8, "distinct"),
    ]
    assert (
        runs[2]["mean_days"]
        == json.loads(cli(*QUICK, "--players", 8, "--format", "json").stdout)["mean_days"]
    )
    for form in ("text", "html"):
        assert "{:.2f} to {:.2f}".format(*runs[3]["interval"]) in cli(*sweep, "--format", form).stdout


@pytest.mark.parametrize(
    "arguments",
    [
        "--whole-games --sweep points_to_win=1,3",
        "--sweep values=3,5",
        "--sweep types=2,3",
        "--sweep alliances=4,0",
        "--set leads=off --set values=2 --sweep replies=0/1/2/3/4,No/No/No/No/Yes",
        "--rules mastermind --set values=3 --players 1 --sweep replies=pegs,No/No/No/No/Yes",
        "--set values=4 --set types=3 --sweep rules=draft,{file}",
    ],
)
def test_each_kind_of_sweep_changes_the_game(cli, tmp_path, arguments):
    (file := tmp_path / "slow.toml").write_text("guess_cooldown_hours = 240")
    words = [word.format(file=file) for word in arguments.split()]
    quick, slow = json.loads(cli(*QUICK, *words, "--format", "json").stdout)["runs"]
    assert quick["interval"][1] < slow["interval"][0]


def test_a_name_may_be_swept_if_it_matters_in_some_rows(cli):
    sweep = ("--sweep", "vague_rate=0,1", "--sweep", "vague_width=2,3")
    assert cli("simulate", "--games", 2, *sweep).exit_code == 0


def test_several_bots_take_the_seats_in_turn(cli):
    answer = json.loads(
        cli(*QUICK, "--bot", "max-posterior", "--bot", "random-consistent", "--format", "json").stdout
    )
    better, worse = answer["wins_by_bot"]
    assert (better["seats"], better["mean"] > 2 * worse["mean"]) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--sweep", "decoys=any,some"], "'any' or 'distinct'"),
        (["--sweep", "players=1..500"], "200 runs"),
        (["--sweep", "sharing=1,maybe"], "sharing"),
        (["--set", "gear=1"], "not known"),
        (["--spread", "1,2"], "spreads"),
        (["-o", "."], "cannot be written"),
        (["--sweep", "points_to_win=1,3"], "unless you add --whole-games"),
        (["--sweep", "players=2,3", "--sweep", "vague_width=2,3"], "until you set vague_rate"),
        (["--sweep", "replies=a/b/c/c/d,e/f/g/g/h"], "can change nothing"),
        (["--sweep", "on_solve=first,stop"], "can change nothing"),
        (["--rules", "mastermind", "--sweep", "sharing=true,false"], "no Leads are dealt"),
        (["--rules", "draft", "--sweep", "rules=alibis,mastermind"], "not both"),
        (["--sweep", "rules=draft,nowhere.toml"], "no file nowhere.toml"),
        (["--sweep", "values=0,4"], "values"),
        (["--alliances", "two"], "such as 3+2"),
    ],
)
def test_a_slip_is_refused_before_the_long_run(cli, arguments, complaint):
    result = cli("simulate", "--games", 10**9, *arguments)
    assert (result.exit_code, complaint in result.stderr) == (1, True)
