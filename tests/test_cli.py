import csv
import io
import json
import os
import pty
import subprocess

from support.product import EXAMPLES, eventually, example

from factlight_server.cli.render import line


def test_a_saved_page_gets_a_readable_verdict(product, tmp_path):
    story = example("council-budget")
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in story["text"].split("\n\n"))
    page = tmp_path / "page.html"
    page.write_text(
        f"<html><body><nav>Home</nav><article><h1>{story['title']}</h1>{paragraphs}</article></body></html>"
    )
    printed = product.run("check", page).stdout
    assert story["title"] in printed and "READS LIKE ORDINARY REPORTING" in printed
    assert "verified" not in printed.lower()


def test_a_batch_keeps_its_order_and_its_bad_rows_place(product, tmp_path):
    rows = [example("miracle-cure"), {"url": "https://news.example/offline"}, example("council-budget")]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    done = product.run("check", "--json", tmp_path / "rows.jsonl")
    checks = [json.loads(text) for text in done.stdout.splitlines()]
    assert [(check["status"], check["verdict"]) for check in checks] == [
        ("done", "fake"),
        ("failed", "uncertain"),
        ("done", "real"),
    ]
    assert done.returncode == 1


def test_the_library_is_searched_and_a_change_to_it_is_not_hidden_by_the_cache(product):
    server = product.serve()
    claim = {"kind": "claim", "title": "Harrowmere's central library will open on Sundays.", "depth": "evidence"}
    assert server.finish(**claim).verdict == "uncertain"
    assert "Documents added: 3" in product.run("library", "add", EXAMPLES / "library").stdout
    (check,) = product.json_lines("check", "--server", server.url, "--depth=evidence", claim["title"])
    assert (check["verdict"], check["evidence"]["items"][0]["origin"]) == ("real", "library")
    product.run("library", "remove", EXAMPLES / "library")
    assert server.finish(**claim).verdict == "uncertain"


def test_no_panel_is_announced_when_there_is_no_llm(product):
    done = product.run("check", "--depth=panel", EXAMPLES / "bridge.json")
    assert "no AI is turned on" in done.stdout and "panel" not in done.stderr


def test_ending_a_command_of_the_export_package_ends_its_work(product, llm, tmp_path):
    (rows := tmp_path / "rows.jsonl").write_text(json.dumps(example("bridge", label="fake")))
    llm.may_judge.clear()
    command = ["factlight", "eval", "--depth=panel", rows]
    with subprocess.Popen(command, env=product.environment(llm=llm.url), stdout=subprocess.PIPE) as process:
        eventually(lambda: any("As the Judge" in prompt for prompt in llm.prompts))
        process.terminate()
        # Work that lived on would hold the pipe open.
        process.communicate(timeout=20)
    assert process.returncode == 130


def test_serving_to_other_machines_needs_a_key(product):
    done = product.run("serve", "--host", "0.0.0.0")
    assert done.returncode == 2 and "FACTLIGHT_API_KEY" in done.stderr


def test_a_port_in_use_is_named(server):
    done = server.product.run("serve", "--port", server.url.rpartition(":")[2])
    assert done.returncode == 1 and "Choose another --port" in done.stderr


def test_a_page_cannot_drive_the_terminal():
    assert line("a\x1b[2Jb\u202ec") == "a [2Jb c"


def test_no_format_lets_a_title_or_a_file_name_drive_the_terminal(product, tmp_path):
    title = "The bridge \x1b[2J \x9b2J \u202e is shut."
    (file := tmp_path / "a\x1b[2J\udcff.txt").write_text("The bridge is open.")
    runs = [product.run("check", title, "--depth=screen", f"--format={form}") for form in ("json", "csv")]
    runs += [product.run("library", *arguments) for arguments in (["add", file], ["list"], ["add", f"{file}.csv"])]
    assert [run.returncode for run in runs] == [0, 0, 0, 0, 2] and json.loads(runs[0].stdout)["title"] == title
    assert not set("\x1b\x9b\u202e") & set("".join(run.stdout + run.stderr for run in runs))


def test_bad_rows_keep_their_places_through_a_server(server, tmp_path):
    good = json.dumps(example("council-budget"))
    (file := tmp_path / "rows.jsonl").write_text("\n".join(["{", good, json.dumps({"title": "a" * 3000}), good, "7"]))
    done = server.product.run("check", file, "--format=csv", "--server", server.url)
    statuses = [row["status"] for row in csv.DictReader(io.StringIO(done.stdout))]
    assert (done.returncode, statuses) == (1, ["failed", "done", "failed", "done", "failed"])


def test_a_terminal_is_asked_for_the_contact_once(product, sources):
    def check(typed):
        own, terminal = pty.openpty()
        os.write(own, typed)
        command, environment = ["factlight", "check", "--depth=screen", "It is shut."], product.environment(**wiki)
        subprocess.run(command, env=environment, stdin=terminal, stdout=terminal, stderr=terminal, check=True)
        shown = os.read(own, 9999).decode()
        os.close(own)
        os.close(terminal)
        return shown

    wiki = {"offline": 0, "sources": "wikipedia", "wikipedia_url": sources.settings["wikipedia_url"]}
    assert check(b"nobody\ndesk@herald.example\n").count("Your e-mail address") == 2
    assert "Your e-mail address" not in check(b"\n")
    assert "desk@herald.example" in product.run("sources", "contact").stdout


def test_a_command_on_a_full_disk_ends_in_one_line(product):
    product.run("keys", "list")
    command = ["sh", "-c", "ulimit -f 1; exec factlight keys add ada"]
    done = subprocess.run(command, env=product.environment(), capture_output=True, text=True)
    assert done.returncode == 1 and "disk may be full" in done.stderr and done.stderr.count("\n") == 1
