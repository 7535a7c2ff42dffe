import json
import os
import socket
import subprocess
import sys

import pytest

from core.cli.main import main


@pytest.fixture
def run(capsys, monkeypatch, analyst):
    monkeypatch.setattr("core.cli.substance.Analyst", lambda: analyst)

    def call(*arguments):
        code = main(list(map(str, arguments)))
        return code, *capsys.readouterr()

    return call


def test_the_json_contract(run):
    code, out, _ = run("substance", "e 102", "--json", "--top", 3)
    answer = json.loads(out)
    assert (code, answer["query"], answer["status"], answer["suggestions"]) == (
        0,
        "e 102",
        "known",
        [],
    )
    assert answer["substance"] == {"id": "tartrazine", "name": "tartrazine"}
    assert {"name", "probability", "declared"} <= set(answer["shelves"][2])
    assert {"id", "name", "category", "probability", "reported"} <= set(answer["foods"][2])
    assert set(answer["categories"][2]) == {"name", "probability", "reported"}
    assert len(answer["foods"]) == 3
    assert answer["model_version"]
    assert len(json.loads(run("substance", "E102", "--json", "--top", 0)[1])["foods"]) > 400


def test_an_adulterants_table_leads_with_foods(run):
    out = run("substance", "Sudan I")[1]
    assert out.index("chilli") < out.index("Shelves")


def test_observe_prints_the_refined_answer(run, tmp_path):
    text = tmp_path / "dye.txt"
    text.write_text("A synthetic green dye that is used for silk and paper, and is toxic to cells.")
    code, out, err = run("observe", "--text", text, "--in", "honey", "--json")
    assert (code, json.loads(out)["observations"]) == (0, 1)
    assert "honey" in err
    assert run("substance", "--text", text, "--json")[1] == out


def test_a_batch_answers_every_row_in_order(run, tmp_path):
    table = tmp_path / "batch.csv"
    table.write_text(
        "Name;text\n2,4-D;\n<b>x</b>;\nzzqxjkvw;\n;A sweet syrup that is made from birch sap.\n"
    )
    code, out, _ = run("substance", "--batch", table, "--json")
    statuses = [json.loads(line)["status"] for line in out.splitlines()]
    assert (code, statuses) == (0, ["known", "error", "abstained", "inferred"])


@pytest.mark.parametrize(
    "content", [b"", bytes(range(256)), b"<html><p>dye</p></html>", b"a " * 300_000], ids=range(4)
)
def test_a_bad_file_gets_one_sentence(run, tmp_path, content):
    (tmp_path / "bad").write_bytes(content)
    code, out, err = run("substance", "--text", tmp_path / "bad")
    assert (code, out, err.count("\n")) == (2, "", 1)


@pytest.fixture
def dead_hub():
    """A port of our own on which nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{closed.getsockname()[1]}"


def test_with_no_encoder_known_names_work_without_heavy_imports(tmp_path, dead_hub):
    script = (
        "import sys; from core.cli.main import main; assert main(['substance', 'melamine']) == 0;"
        "assert not {'torch', 'pandas', 'sklearn', 'streamlit'} & set(sys.modules);"
        "sys.exit(main(['substance', 'zorbite scarlet']))"
    )
    environment = {
        **os.environ,
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path),
        "HF_ENDPOINT": dead_hub,
    }
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    assert "FOODRISK_ENCODER" in done.stderr
    assert "milk" in done.stdout
