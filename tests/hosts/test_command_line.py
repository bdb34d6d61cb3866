import json
import os
import re
import select
import signal
import subprocess
import sys

import pytest

from chalkstep.hosts.command_line.terminal import WIDTH
from chalkstep.hosts.command_line.trace_command import trace
from tests.support.scenes import ROOT, outside_file

INPUTS = ROOT / "tests" / "files"


@pytest.fixture
def command(capfd, tmp_path):
    """Runs `chalkstep trace`, and gives its JSON or, where it fails, its one line of complaint."""

    def command(algorithm, file, *options, predict=None):
        if predict is not None:
            (tmp_path / "rows.csv").write_text(predict, encoding="utf-8")
            options += ("--predict", str(tmp_path / "rows.csv"))
        path = INPUTS / str(file)
        status = trace([algorithm, str(path if path.exists() else file), *options])
        out, err = capfd.readouterr()
        assert (status, err.count("\n"), bool(out)) in [(0, 0, True), (2, 1, False)]
        return err or (json.loads(out) if "--format" not in options else out)

    return command


def test_the_documented_fields(command):
    out = command(
        "decision_tree",
        "weather",
        predict="outlook,temperature,humidity,windy\nsunny,cool,high,TRUE\nfoggy,hot,high,false\n",
    )
    assert (out["rows"], out["target"], out["stop"]) == (14, "play", "converged")
    assert out["features"] == ["outlook", "temperature", "humidity", "windy"]
    assert [step["step"] for step in out["steps"]] == list(range(out["step_count"]))
    assert out["predictions"] == ["no", "yes"]
    assert out["probabilities"][1] == pytest.approx({"no": 5 / 14, "yes": 9 / 14})


def test_none_and_na_are_categories(command):
    out = command("decision_tree", "none_na_categories.csv")
    assert (out["rows"], out["model"]["tree"]["gains"]) == (
        6,
        pytest.approx({"sauce": 0.6667, "region": 0.0817}, abs=5e-5),
    )


def test_true_and_false_are_shown_as_written(command):
    assert list(command("decision_tree", "true_false.csv")["model"]["tree"]["branches"]) == [
        "member = FALSE",
        "member = TRUE",
    ]


def test_whole_number_labels_are_classes(command):
    assert command("decision_tree", "integer_labels.csv", predict="size\nsmall\nlarge\n")[
        "predictions"
    ] == ["0", "1"]
    amounts = command(
        "decision_tree", "integer_labels.csv", "--set", "task=regression", predict="size\nlarge\n"
    )
    assert amounts["predictions"] == [pytest.approx(2 / 3)]


def test_zero_gains_still_end(command):
    model = command("decision_tree", "all_gains_zero.csv")["model"]
    assert model["leaves"] == 4
    assert "kind" not in json.dumps(model)


def test_an_identifier_is_left_out_unless_put_back(command):
    assert command("decision_tree", "id_column.csv")["model"]["tree"]["attribute"] == "sky"
    both = ("--features", "ticket,sky")
    assert command("decision_tree", "id_column.csv", *both)["model"]["tree"]["gains"][
        "ticket"
    ] == pytest.approx(0.918, abs=5e-4)
    assert (
        command("decision_tree", "id_column.csv", *both, "--set", "criterion=gain_ratio")["model"][
            "tree"
        ]["attribute"]
        == "sky"
    )


@pytest.mark.parametrize("rows", ["x1,x2\n0,0\n", "X2;X1;label\n0;0;?\n", "0,0\n"])
def test_a_tie_is_shown_however_the_query_is_written(command, rows):
    out = command("knn", "knn_tie.csv", "--set", "k=2", predict=rows)
    assert out["predictions"] == ["pear"]
    assert "tie" in out["steps"][-1]["sentence"]


def test_k_over_n_is_capped_with_a_message(command):
    assert "capped" in command("knn", "knn_k_over_n.csv", "--set", "k=5")["notes"][-1]


def test_the_slow_perceptron(command):
    assert (
        command("perceptron", "perceptron_slow.csv", "--set", "epochs=100")["stop"]
        == "out_of_budget"
    )
    out = command(
        "perceptron", "perceptron_slow.csv", "--set", "epochs=1000", predict="x1,x2\n20,0\n21,0\n"
    )
    assert (out["model"]["w"], out["model"]["b"], out["predictions"]) == ([2, 0], -41, ["-1", "1"])


@pytest.mark.parametrize(
    ("file", "rows", "expected"),
    [
        ("semicolon_decimal_comma.csv", "Größe\n10\n0\n", [21, 1]),
        ("gd_diverges.csv", "area\n3000\n0\n", [610, 10]),
    ],
)
def test_descent_answers_in_the_files_units(command, file, rows, expected):
    out = command("gradient_descent", file, predict=rows)
    assert (out["stop"], out["predictions"]) == ("converged", pytest.approx(expected, rel=1e-3))


def test_unscaled_descent_diverges_without_nan(command):
    out = command(
        "gradient_descent",
        "gd_diverges.csv",
        "--set",
        "scale=none",
        "--set",
        "rate=0.01",
        predict="area\n1\n",
    )
    assert out["stop"] == "diverged"
    assert "nan" not in json.dumps(out).lower()


def test_a_workbook(command):
    options = ("--target", "default", "--features", "balance")
    out = command(
        "gradient_descent", outside_file("Default.xlsx"), *options, predict="balance\n1000\n2000\n"
    )
    assert out["rows"] == 10_000
    assert [row["Yes"] for row in out["probabilities"]] == pytest.approx(
        [0.00575, 0.5858], rel=2e-3
    )


def test_words_reach_numeric_algorithms_one_hot(command):
    out = command("knn", "weather", "--set", "k=1", predict="sunny,hot,high,false\n")
    assert out["model"]["inputs"][:4] == [
        "outlook=overcast",
        "outlook=rainy",
        "outlook=sunny",
        "temperature=cool",
    ]
    assert out["predictions"] == ["no"]


def test_rows_are_left_out_only_for_columns_in_use(command):
    assert command("knn", "penguins", "--features", "island")["rows"] == 344
    out = command("knn", "penguins", "--features", "3,sex", "--set", "missing=drop")
    assert out["rows"] == 333
    assert "11 rows left out: no flipper_length_mm or sex." in out["notes"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("forest", "iris"), "forest"),
        (("knn", "nowhere.csv"), "nowhere.csv"),
        (("knn", "."), "Cannot read"),
        (("knn", "iris", "--set", "k=0"), "k must be"),
        (("knn", "iris", "--set", "k"), "NAME=VALUE"),
        (("knn", "iris", "--set", "depth=2"), "depth"),
        (("knn", "iris", "--target", "9"), "no column “9”"),
        (("knn", "iris", "--target", "none"), "target"),
        (("perceptron", "cars"), "is an amount"),
        (("decision_tree", "weather", "--set", "criterion=variance"), "words"),
    ],
)
def test_bad_input_is_one_line_and_status_2(command, arguments, cause):
    assert cause in command(*arguments)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("x1\n1\n", "x2"), ("x1,x2\n1,far\n", "x2")],
)
def test_bad_rows_to_predict(command, rows, cause):
    assert cause in command("knn", "knn_tie.csv", predict=rows)


GERMAN = "x;y\n0,5;1\n1,5;3\n1.200,5;2401\n"
RATED = "hours,rating\n1,poor\n5,good\n6,average\n"
MESSAGES = (
    "spam\tyou are a winner now\nham\tsee you at lunch\nspam\tclaim a prize now\nham\tcall me at "
    "home\n"
)


@pytest.mark.parametrize(
    ("algorithm", "training", "rows", "expected"),
    [
        ("gradient_descent", GERMAN, "x\n1.800\n", [pytest.approx(3600, rel=1e-3)]),
        ("gradient_descent", GERMAN, "1,125\n2,5\n", pytest.approx([2.25, 5], abs=0.01)),
        ("decision_tree", RATED, RATED, ["poor", "good", "average"]),
        ("naive_bayes", MESSAGES, "Hello, winner\nlunch at home\n", ["spam", "ham"]),
        ("naive_bayes", MESSAGES, "text\nprize\n", ["spam"]),
        ("decision_tree", "A,B,y\na,x,p\nb,z,q\na,z,p\n", "a,x\nB,Z\n", ["p", "q"]),
        ("decision_tree", "1,10,lo\n2,11,lo\n10,1,hi\n", "column 2,column 1\n10,1\n", ["lo"]),
        ("knn", "id,a,b,y\n1,1,9,0\n2,9,1,1\n", "1,9,0\n", "could be"),
        ("knn", "w,y\n1.5kg,a\n2.5kg,b\n", "w\n1500g\n", "trained in “kg”"),
    ],
)
def test_every_row_to_predict_is_read_as_the_training_rows_were(
    command, tmp_path, algorithm, training, rows, expected
):
    (tmp_path / "train.csv").write_text(training, encoding="utf-8")
    out = command(algorithm, tmp_path / "train.csv", predict=rows)
    assert expected in out if isinstance(expected, str) else out["predictions"] == expected


def test_a_setting_may_hold_an_equals_sign(command):
    assert command("naive_bayes", "inbox", "--set", "message=a=b")["settings"]["message"] == "a=b"


def test_tracing_needs_no_streamlit():
    script = (
        "import sys; sys.modules['streamlit'] = None; sys.argv[1:] = ['trace', "
        "'perceptron', 'and']; import cli"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, check=True)
    assert json.loads(done.stdout)["model"]["updates"] == 18


def test_a_gap_is_filled_however_long_the_file(command):
    out = command("knn", "knn_tie.csv", predict="x1,x2\n" + "1,2\n" * 2500 + "1,\n")
    assert len(out["predictions"]) == 2501


def test_a_long_file_is_predicted_row_for_row(command):
    out = command(
        "decision_tree", "integer_labels.csv", predict="size\n" + "small\nlarge\nlarge\n" * 1500
    )
    assert out["predictions"] == ["0", "1", "1"] * 1500
    assert len(out["probabilities"]) == 4500


@pytest.mark.parametrize(
    ("name", "options", "start"),
    [
        ("run.json", [], "{"),
        ("key.TEX", [], "% Written by Chalkstep"),
        ("key.md", [], "# "),
        ("key.md", ["--format", "json"], "{"),
    ],
)
def test_output_goes_to_a_file_in_the_format_of_its_name(capfd, tmp_path, name, options, start):
    assert trace(["perceptron", "and", "--output", str(tmp_path / name), *options]) == 0
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
    assert (capfd.readouterr(), list(tmp_path.iterdir())) == (("", ""), [tmp_path / name])


def test_output_is_what_stdout_gets_whatever_the_console(tmp_path):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    line = [sys.executable, ROOT / "cli.py", "trace", "perceptron", "and"]
    printed = subprocess.run(line, env=ascii_only, capture_output=True, check=True).stdout
    subprocess.run([*line, "--output", tmp_path / "out"], env=ascii_only, check=True)
    assert (tmp_path / "out").read_bytes() == printed
    assert "−" in printed.decode()


def test_output_keeps_a_files_permissions_and_the_links_to_it(tmp_path):
    (file := tmp_path / "key").write_text("before")
    file.chmod(0o600)
    (tmp_path / "link").symlink_to(file)
    assert trace(["perceptron", "and", "--output", str(tmp_path / "link")]) == 0
    assert (file.read_text(encoding="utf-8")[0], file.stat().st_mode & 0o777) == ("{", 0o600)


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("table.csv", "is an input"),
        ("link.csv", "is an input"),
        ("rows.csv", "is an input"),
        ("nowhere/out.json", "Cannot write"),
        ("table.csv/out.json", "Cannot write"),
        ("x" * 300, "Cannot write"),
        ("", "folder"),
        ("key.json", "is empty"),
    ],
)
def test_a_failed_run_harms_no_file_and_a_bad_path_is_told_first(command, tmp_path, output, cause):
    (tmp_path / "table.csv").write_text("")
    (tmp_path / "key.json").write_text("before")
    (tmp_path / "link.csv").symlink_to("table.csv")
    options = "--format=json", "--output", str(tmp_path / output)
    assert cause in command("knn", tmp_path / "table.csv", *options, predict="1,2")
    files = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert files == {"table.csv": "", "link.csv": "", "key.json": "before", "rows.csv": "1,2"}


class Terminal:
    """The command, with stderr on a terminal. Its table is a pipe, so it waits to be fed."""

    def __init__(self, folder):
        self.table, self.output, self.shown = folder / "table.csv", folder / "out.json", ""
        os.mkfifo(self.table)
        self.output.write_text("before")
        self.screen, errors = os.openpty()
        self.process = start(["perceptron", self.table, "--output", self.output], errors)
        os.close(errors)

    def watch(self, until=None):
        """Reads until some text shows, or else until the command ends."""
        while not (until and until in self.shown):
            assert select.select([self.screen], [], [], 120)[0], self.shown
            try:
                text = os.read(self.screen, 4096).decode()
            except OSError:
                text = ""
            if not text:
                assert not until, self.shown
                return
            self.shown += text


def start(arguments, errors, first="pass"):
    # A shell starts background jobs, as this one may be, with Ctrl-C switched off.
    script = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"{first}\nimport cli"
    )
    line = [sys.executable, "-c", script, "trace", *arguments]
    return subprocess.Popen(line, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=errors)


@pytest.fixture
def terminal(tmp_path):
    if not hasattr(os, "openpty"):
        pytest.skip("This system has no pseudo-terminals")
    terminal = Terminal(tmp_path)
    yield terminal
    terminal.process.kill()
    terminal.process.wait()
    os.close(terminal.screen)


CLEARED = f"\r{' ' * WIDTH}\r"


def test_a_terminal_shows_progress_and_is_left_clear(terminal):
    terminal.watch(until="Reading the table (")
    terminal.table.write_text("x,y\n1,a\n2,b\n")
    terminal.watch()
    assert terminal.process.wait() == 0
    assert terminal.shown.endswith(CLEARED)
    assert "\n" not in terminal.shown
    assert json.loads(terminal.output.read_bytes())["rows"] == 2


def test_ctrl_c_is_one_line_and_leaves_the_output_as_it_was(terminal):
    terminal.watch(until="Reading the table (")
    terminal.process.send_signal(signal.SIGINT)
    terminal.watch()
    assert terminal.process.wait() == 130
    assert terminal.shown.endswith(f"{CLEARED}chalkstep: interrupted.\r\n")
    assert terminal.shown.count("\n") == 1
    assert terminal.output.read_text() == "before"


def test_ctrl_c_during_the_imports():
    press = (
        "sys.addaudithook(lambda event, details: event == 'import' "
        "and details[0].startswith('numpy.') and signal.raise_signal(signal.SIGINT))"
    )
    process = start(["perceptron", "and"], subprocess.PIPE, press)
    assert (process.communicate()[1].strip(), process.returncode) == (
        b"chalkstep: interrupted.",
        130,
    )


def test_no_progress_goes_down_a_pipe():
    process = start(
        ["perceptron", "and"],
        subprocess.PIPE,
        "import chalkstep.hosts.command_line.terminal as t; t.PROGRESS_DELAY = 0",
    )
    assert (process.communicate()[1], process.returncode) == (b"", 0)


def test_an_output_of_a_kind_that_cannot_be_written_is_refused(tmp_path, capsys):
    assert trace(["perceptron", "and", "--output", str(tmp_path / "figure.png")]) == 2
    assert "not in .png" in capsys.readouterr().err
    assert not (tmp_path / "figure.png").exists()


def test_the_version_is_chalkstep_s_own():
    said = subprocess.run([sys.executable, "cli.py", "--version"], capture_output=True, cwd=ROOT)
    assert re.fullmatch(rb"Chalkstep \d+\.\d+\.\d+\s+", said.stdout)
