import json

import pytest


def theorize(cli, complexity, gathered, *more):
    return cli("theorize", "--complexity", complexity, "--gathered", gathered, *more)


def test_bands_and_questions_are_kept_apart(cli):
    answer = json.loads(theorize(cli, 6, 6, "--format", "json").stdout)
    assert answer["bands"] == ["5/12", "5/12", "5/36", "1/36"]
    assert [answer[question] for question in ("correct", "clean", "revelation")] == ["7/12", "1/6", "1/36"]
    assert answer["bands_with_crowns"] == ["0/1", "5/12", "5/12", "1/6"]
    said = " ".join(theorize(cli, 6, 6).stdout.split())
    for phrase in (
        "do not add",
        "from 58.3% to 100%",
        "from 58.3% to 72.2%",
        "Rules used: a standard mystery",
    ):
        assert phrase in said


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((7, 3), "needs 4 gathered Clues"),
        ((6, 4, "--accounted", 5), "more Clues than the 4"),
        ((6, 4, "--accounted", -1), "below 0"),
        ((6, 4.5), "gathered Clues must be a whole number"),
        (("six", 4), "Complexity must be a whole number"),
        ((9, 9), "6, 7 or 8"),
        ((4, 4), "mystery=one-shot"),
        ((6, 4, "--set", "serches=2"), "Did you mean searches"),
        ((6, 4, "--advise", "--set", "fit=2"), "fit must be from 0 to 1"),
        ((6, 4, "--advise", "--set", "worth=[1,2]"), "three numbers"),
        ((6, 4, "--advise", "--set", "lift=maybe"), "true or false"),
    ],
)
def test_each_input_out_of_scope_has_its_own_message(cli, arguments, complaint):
    result = theorize(cli, *arguments)
    assert result.exit_code == 1
    assert complaint in result.stderr


def test_advice_needs_no_minimum_of_clues(cli):
    settings = [
        "--set=searches=3",
        "--set=mode=advantage",
        "--set=lift=false",
        "--set=wrong_cost=1/2",
        "--set=worth=[6,10,12]",
    ]
    answer = json.loads(theorize(cli, 7, 3, "--advise", *settings, "--format", "json").stdout)
    assert answer["bands"] is answer["correct"] is None
    assert answer["advice"]["values"] == {"search": "29727144067/20639121408", "stop": "0/1"}


def test_advice_is_a_sentence_with_its_assumptions(cli):
    said = " ".join(theorize(cli, 6, 4, "--advise").stdout.split())
    assert said.startswith(
        "Look for another Clue. With best play you solve the mystery 100% of the time, and spend 1.3 Crowns"
    )
    assert "not rules of the game" in said
