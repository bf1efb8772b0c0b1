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
    ],
)
def test_a_slip_is_refused_before_the_long_run(cli, arguments, complaint):
    result = cli("simulate", "--games", 10**9, *arguments)
    assert (result.exit_code, complaint in result.stderr) == (1, True)
