import json
import os
import signal
import subprocess
import sys

import pytest

import deerstalker

COMMAND = [sys.executable, "-m", "deerstalker"]
SCRIPT = 'bonus = 0\nif bonus > 1:\n    fail("too easy")\noutput("café", d2 + bonus)\n'


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "my règles.dice"
    path.write_text(SCRIPT, encoding="utf-8")
    return path


def test_json_is_what_the_library_gives(cli, script):
    answer = json.loads(cli("run", script, "--set", "bonus=1", "--format", "json").stdout)
    assert answer == {"outputs": [{"name": "café", "kind": "distribution", "rows": [[2, "1/2"], [3, "1/2"]]}]}
    assert answer == deerstalker.run(SCRIPT, inputs={"bonus": 1}).to_dict()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_script_reads_the_same_however_it_was_saved(cli, script, encoding):
    saved = SCRIPT.replace("\n", "\r\n").replace(" ", "\u00a0").encode(encoding)
    assert cli("run", "-", input=saved).stdout == cli("run", script).stdout


def test_an_error_shows_the_file_the_place_and_a_caret(cli, script):
    script.write_text("x = 1\noutput('é', bonsu)\nbonus = 2\n", encoding="utf-8")
    result = cli("run", script)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.split("\n")[:4] == [
        f"Error in {script}, line 2, column 13:",
        "    output('é', bonsu)",
        "                ^",
        "Nothing is called bonsu. Did you mean bonus?",
    ]
    error = json.loads(cli("run", script, "--format", "json").stdout)["error"]
    assert (error["line"], error["column"]) == (2, 13)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (None, "no file or recipe"),
        ("folder", "is a folder"),
        (b"\x89PNG\0\1\2", "not a text file"),
        (b" \n", "is empty"),
        (b"for i in range(10 ** 12):\n    x = i", "--steps"),
    ],
)
def test_what_cannot_be_run_gets_one_clear_message(cli, tmp_path, content, complaint):
    path = tmp_path / "x.dice"
    if content:
        path.mkdir() if content == "folder" else path.write_bytes(content)
    result = cli("run", path)
    assert (result.exit_code, result.stderr.count("Error")) == (1, 1)
    assert complaint in result.stderr


def test_a_sweep_runs_every_combination_last_fastest(cli):
    result = cli(
        "run", "theorize", "--sweep", "complexity=6..7", "--sweep", "accounted_clues=6,7", "--format", "json"
    )
    runs = json.loads(result.stdout)["runs"]
    assert [(*run["inputs"].values(), "error" in run) for run in runs] == [
        (6, 6, False),
        (6, 7, True),
        (7, 6, False),
        (7, 7, True),
    ]
    assert runs[0]["outputs"][0]["rows"][0][1] == "5/12"


def test_the_output_files_ending_picks_the_format_and_the_script_is_safe(cli, script, tmp_path):
    cli("run", script, "-o", tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text(encoding="utf-8").startswith("<!doctype html>")
    assert cli("run", script, "-o", script).exit_code == 1
    assert script.read_text(encoding="utf-8") == SCRIPT


def test_a_narrow_ascii_terminal_loses_no_number():
    environment = os.environ | {"COLUMNS": "30", "PYTHONIOENCODING": "ascii"}
    shown = subprocess.run(
        [*COMMAND, "run", "theorize"], env=environment, capture_output=True, check=True
    ).stdout.decode("ascii")
    assert max(map(len, shown.splitlines())) <= 30
    assert {"41.7%", "5/12", "15/36"} <= set(shown.split())


def test_a_pipe_that_closes_early_is_no_error_to_report():
    with subprocess.Popen(
        [*COMMAND, "odds", "300d6", "--format", "csv"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_json_loads_no_heavy_library():
    run = "c.main(['run', 'theorize', '--format', 'json'], standalone_mode=False)"
    probe = f"import sys, deerstalker.cli as c; {run}; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", probe], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"rich", "flint", "numpy", "pydantic", "jinja2"} & set(loaded)


def until(stream, text):
    assert any(text in line for line in stream)


posix = pytest.mark.skipif(os.name != "posix", reason="Ctrl-C is sent as a POSIX signal")


def start(*arguments):
    return subprocess.Popen(
        [*COMMAND, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # a background job inherits it ignored
    )


@posix
def test_watch_runs_on_each_save_and_survives_errors(script):
    with start("run", script, "--watch") as process:
        try:
            until(process.stdout, "Watching")
            script.write_text("output(oops)")
            until(process.stdout, "Nothing is called oops")
            script.write_text("output('mended', 1)")
            until(process.stdout, "mended")
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 130


@posix
def test_long_work_shows_progress_and_ctrl_c_stops_it_cleanly(script):
    script.write_text("output(pool_map(dice_pool(11, 6), max))")
    with start("run", script, "--steps", "1e12") as process:
        until(process.stdout, "listing 362,797,056 throws")
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("Stopped.\n", 130)


def test_odds_says_how_it_read_the_dice_and_compares_them(cli):
    result = cli("odds", "2d6", "+", "1", "d12", "--at-least", "8")
    assert "2d6 + 1 is the total of two" in result.stdout
    assert {"21/36", "5/12"} <= set(result.stdout.split())
    assert json.loads(cli("odds", "-d2", "--format", "json").stdout)["outputs"][0]["rows"] == [
        [-2, "1/2"],
        [-1, "1/2"],
    ]
    assert cli("odds", "d6", "--at-lest", "3").exit_code == 2


def test_a_result_too_big_to_show_names_the_option_that_allows_it(cli):
    result = cli("odds", "3000d6", "--memory", "12")
    assert (result.exit_code, "--memory" in result.stderr) == (1, True)


def test_recipes_are_listed_and_printed(cli):
    assert "theorize" in cli("recipes").stdout
    assert cli("run", "-", input=cli("recipes", "Theorize").stdout).stdout == cli("run", "theorize").stdout
    assert "Did you mean theorize?" in cli("recipes", "theorise").stderr


def test_version(cli):
    assert cli("--version").stdout == f"deerstalker {deerstalker.__version__}\n"
