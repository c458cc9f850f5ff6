import csv
import json
import os
import subprocess
import sys

import pytest

SENTENCE = {"id", "paper", "n", "text", "section", "page"}
HIT = SENTENCE | {"query", "rank", "score", "method"}


@pytest.fixture
def ask(cli, sample_folder):
    return lambda *arguments: cli(*arguments, "--library", sample_folder)


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        (["list"], {"paper", "title", "sentence_count"}),
        (["show", "nap-trial"], SENTENCE),
        (["search", "recall"], HIT),
        (["link", "nap-trial", "Naps aid recall [1]."], HIT | {"facet"}),
        (
            ["evidence", "Naps aid recall.", "--paper", "nap-trial"],
            {"query", "paper", "verdict", "confidence", "sentences"},
        ),
        (["doctor"], {"item", "status", "detail"}),
    ],
)
def test_every_format_has_the_promised_keys(ask, command, keys):
    rows = ask(*command, "--format", "jsonl").rows
    assert keys <= rows[0].keys()
    assert json.loads(ask(*command, "--format", "json").out) == rows
    assert next(csv.reader(ask(*command, "--format", "csv").out.splitlines())) == list(rows[0])
    assert ask(*command).out.strip()


def test_a_batch_becomes_a_trec_run(ask, write):
    topics = write("topics.tsv", "7\tcoffee\n8\tpupils\n")
    run = ask("search", "--batch", topics, "--by", "paper", "--format", "trec").out
    assert [line.split()[:4] for line in run.splitlines()] == [
        ["7", "Q0", "nap-survey", "1"],
        ["8", "Q0", "classroom-naps", "1"],
    ]


def test_one_bad_row_gives_exit_1_and_the_other_rows(ask, write):
    batch = write("b.csv", "id,paper,text\na,nope,Recall rose.\nb,nap-trial,Recall rose.\nc,nap-trial,\n")
    outcome = ask("link", "--batch", batch, "-k", "1", "--format", "jsonl")
    assert (outcome.code, [row["query"] for row in outcome.rows]) == (1, ["b"])
    assert "Row a" in outcome.err
    assert "Row c" in outcome.err


def test_shared_options_may_come_before_the_command(cli, sample_folder):
    assert len(cli("--library", sample_folder, "--format", "jsonl", "list").rows) == 4


def test_no_results_is_said_plainly(ask):
    assert ask("search", "zzzz").out == "No results.\n"
    assert ask("search", "zzzz", "--format", "json").out == "[]\n"
    assert "nothing relevant" in ask("evidence", "zzzz").out


def test_a_mistyped_library_is_not_created(cli, sample_folder):
    outcome = cli("search", "recall", "--library", sample_folder.with_name("nap"))
    assert (outcome.code, outcome.out) == (2, "")
    assert "Did you mean 'naps'" in outcome.err
    assert not sample_folder.with_name("nap").exists()


def test_a_mistyped_path_creates_no_library(cli, tmp_path):
    assert cli("add", tmp_path / "nothing").code == 2
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["show", "nap-trail"], "Did you mean 'nap-trial'"),
        (["remove", "nap-trial", "nap-surveys"], "Did you mean 'nap-survey'"),
        (["link", "nap-trial", "recall", "--method", "tfidf"], "Did you mean 'tfidf-"),
        (["search"], "either TEXT or --batch"),
        (["search", "recall", "-k", "0"], "at least 1"),
    ],
)
def test_bad_usage_exits_2_and_changes_nothing(ask, naps, command, message):
    outcome = ask(*command)
    assert (outcome.code, len(naps.papers())) == (2, 4)
    assert message in outcome.err


def test_remove(cli, sample):
    cli("add", sample)
    assert [row["paper"] for row in cli("remove", "nap-survey", "--format", "jsonl").rows] == ["nap-survey"]
    assert cli("search", "nurses").out == "No results.\n"


def test_a_papers_text_is_never_terminal_markup(cli, write, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    cli("add", write("a.txt", "Cats [/bold] purr :smile: \x1b]0;title\x07 loudly."))
    shown = cli("search", "cats").out
    assert "[/bold] purr :smile:" in shown
    assert "\x1b]" not in shown


def test_the_demo_on_the_sample_and_on_a_users_folder(cli, sample):
    shown = cli("demo")
    assert shown.code == 0
    assert all(
        part in shown.out
        for part in ("fictional", "$ citance link", "For (2)", "Against (1)", "$ citance check", "Doubtful")
    )
    assert "For (" in cli("demo", sample).out


def run_python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_light_commands_import_nothing_heavy(sample):
    for command in (["--help"], ["add", sample], ["search", "recall"]):
        finished = run_python("-X", "importtime", "-m", "citance", *command)
        imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
        assert (finished.returncode, "typer" in imported) == (0, command == ["--help"])
        assert not imported & {"torch", "spacy", "onnxruntime", "pandas", "sklearn", "scipy", "fastapi"}


def test_the_shortcut_to_add_changes_nothing(cli, sample, write, tmp_path):
    paths = sample, write("empty.pdf", "")
    assert cli("add", *paths, "--library", tmp_path / "a") == cli(
        "add", *paths, f"--library={tmp_path / 'b'}"
    )


def test_the_neural_commands_do_without_torch(sample_folder):
    script = "import atexit, sys; atexit.register(lambda: print('torch' in sys.modules))"
    script += "; from citance.cli.main import main; main()"
    for command in ("evidence", "stance"):
        finished = run_python(
            "-c", script, command, "Naps improve memory.", "--library", sample_folder, PATH=""
        )
        assert (finished.returncode, finished.stdout.split()[-1]) == (0, "False")


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["-k", "2", "--by", "paper", "--format", "trec"],
        ["--paper", "nap-trial", "--section", "results", "--format", "csv"],
        ["-k", "0"],
    ],
)
def test_the_shortcut_to_search_changes_nothing(ask, options):
    assert ask("search", "nap recall", *options) == ask("search", "nap recall", *options, "--method", "bm25")


def test_offline_without_models_the_error_says_what_to_fetch(sample_folder, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "CITANCE_CACHE": str(tmp_path)}
    finished = run_python("-m", "citance", "evidence", "Naps help.", "--library", sample_folder, **offline)
    assert finished.returncode == 2
    assert all(part in finished.stderr for part in ("ms-marco-MiniLM", "citance doctor --fetch"))
    assert "Traceback" not in finished.stderr
