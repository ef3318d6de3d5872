import json

from support.product import EXAMPLES, example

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


def test_serving_to_other_machines_needs_a_key(product):
    done = product.run("serve", "--host", "0.0.0.0")
    assert done.returncode == 2 and "FACTLIGHT_API_KEY" in done.stderr


def test_a_port_in_use_is_named(server):
    done = server.product.run("serve", "--port", server.url.rpartition(":")[2])
    assert done.returncode == 1 and "Choose another --port" in done.stderr


def test_a_page_cannot_drive_the_terminal():
    assert line("a\x1b[2Jb\u202ec") == "a [2Jb c"
