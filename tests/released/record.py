"""Records what a release stores and offers, for the tests of the two promises.

Usage, with the release's `sdk`, `server` and `export` and today's `tests` on PYTHONPATH: record.py NAME MODELS_FOLDER
"""

import json
import shutil
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from released.interface import offered
from released.stored import RECORDED_HOME, reports
from support.databases import Postgres
from support.fake_llm import FakeLlm
from support.product import EXAMPLES, Product, example
from support.tiny import save_tiny_base, write_rows
from support.videos import ball, data_url, rolling

import factlight

HOME = Path(RECORDED_HOME)


def run(product, *arguments, **settings):
    done = product.run(*arguments, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


def train_models(product, scratch):
    base, first = save_tiny_base(HOME / "base"), HOME / "distilled" / "final" / "1"
    rows = write_rows(scratch / "texts.jsonl", "text", 400)
    run(product, "train", "text", rows, "--base", base, "--out", scratch / "screen", "--learning-rate=0.005")
    run(product, "export", scratch / "screen", "--out", HOME / "own-screen")
    rows = write_rows(scratch / "backwards.jsonl", "justification", 400, backwards=True)
    run(product, "train", "final", rows, "--base", base, "--out", first / "trained")
    run(product, "export", first / "trained", "--out", first / "onnx")
    rows = write_rows(scratch / "right.jsonl", "justification", 400)
    assert "Switched" in run(product, "train", "distil", "final", rows, "--learning-rate=0.01")


def fill(product, llm, scratch, **settings):
    """Returns what the release then says that it holds."""
    run(
        product, "library", "add", shutil.copytree(EXAMPLES / "library", HOME / "notes", dirs_exist_ok=True), **settings
    )
    (ratings := scratch / "newsroom.csv").write_text("domain,rating\ngazette.example,high\nrumours.example,low\n")
    run(product, "sources", "import", ratings, "--date", "2026-01-02", **settings)
    run(product, "sources", "override", "blog.example", "satire", **settings)
    key = next(word for word in run(product, "keys", "add", "desk", **settings).split() if len(word) > 30)
    run(product, "keys", "add", "former", **settings)
    run(product, "keys", "revoke", "former", **settings)

    server = product.serve(llm=llm.url, **settings)
    with factlight.Client(server.url, api_key=key) as client:
        requests = [
            example("council-budget"),
            example("bridge", persuasion=True),
            example("ferry", depth="evidence"),
            {"image": data_url(ball(words="The mill closed in May")), "depth": "evidence"},
            {"video": rolling(scratch / "clip.mp4"), "title": "A red ball rolls along", "depth": "evidence"},
        ]
        checks = [client.wait(client.check(**request)) for request in requests]
        client.feedback(checks[1], "real", note="The bridge did fall.")
    headers = {"Authorization": f"Bearer {key}"}
    held = [server.http.get(f"/v1/checks/{check.id}", headers=headers).json() for check in checks]
    openapi = server.http.get("/schema/openapi.json", headers=headers).json()
    server.stop()

    server = product.serve("--no-jobs", **settings)
    with factlight.Client(server.url, api_key=key) as client:
        pending = client.check(kind="claim", title="Harrowmere's central library will open on Sundays.")
    server.stop()
    return {"key": key, "checks": held, "pending": pending.id, "reports": reports(product, **settings)}, openapi


def anonymous(entry):
    return None if "__pycache__" in entry.name else entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main(name, models):
    with TemporaryDirectory() as folder, FakeLlm() as llm, Postgres() as postgres:
        HOME.mkdir(parents=True)
        scratch, out, product = Path(folder), Path(folder) / name, Product(HOME, models, forks=False)
        out.mkdir()
        train_models(product, scratch)
        held = {"sqlite": fill(product, llm, scratch)[0]}
        held["postgresql"], openapi = fill(product, llm, scratch, database_url=(url := postgres.new_database()))
        (held["own_screen"],) = product.json_lines(
            "check", EXAMPLES / "council-budget.json", "--depth=screen", screen_model=HOME / "own-screen"
        )
        (out / "postgresql.sql").write_bytes(postgres.dump(url, "--inserts"))
        for file, content in (("held", held), ("openapi", openapi), ("offered", offered())):
            (out / f"{file}.json").write_text(json.dumps(content))
        shutil.move(HOME, out / "home")
        shutil.copytree(Path(factlight.__file__).parent, out / "sdk" / "factlight")
        with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz"), "w:xz") as archive:
            archive.add(out, "", filter=anonymous)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
