"""What was written against a release keeps working, and what was stored with one opens whole."""

import json
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from released.interface import offered
from released.stored import ARCHIVES, RECORDED_HOME, relocate, reports, unpack
from support.databases import Postgres
from support.product import EXAMPLES, ROOT, Product, example

from factlight import Client, NotAllowed


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name.partition(".")[0])
def release(request, tmp_path):
    folder = unpack(request.param, tmp_path / "release")
    return SimpleNamespace(folder=folder, **{file.stem: json.loads(file.read_text()) for file in folder.glob("*.json")})


@pytest.fixture(params=["sqlite", "postgresql"])
def upgraded(request, release, models):
    """Today's product on the release's data folder, the settings that name its database, and what it held."""
    home, held = release.folder / "home", release.held[request.param]
    if request.param == "sqlite":
        relocate(f"sqlite:///{home}/factlight.sqlite", home)
        with Product(home, models) as product:
            yield product, {}, held
        return
    with Postgres() as postgres, Product(home, models) as product:
        relocate(url := postgres.restore(release.folder / "postgresql.sql"), home)
        yield product, {"database_url": url}, held


def facts(value, path=""):
    """Each value in a JSON document, with its place."""
    if not isinstance(value, dict | list):
        return {(path, value)}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {fact for name, part in parts for fact in facts(part, f"{path}/{name}")}


def api_lines(document):
    """In the form of `offered`: a line for each route, parameter, status, field and allowed value."""

    def of_schema(schema, place, is_sent):
        if "$ref" in schema:
            schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        yield from (f"{place} = {value}" for value in schema.get("enum", []))
        yield from [f"{place} is {schema['type']}"] if "type" in schema else []
        yield from (f"{'needs' if is_sent else 'gives'} {place}.{name}" for name in schema.get("required", []))
        inner = [(place, part) for part in schema.get("oneOf", [])]
        inner += [(f"{place}.{name}", part) for name, part in schema.get("properties", {}).items()]
        inner += [(f"{place}[]", schema["items"])] if "items" in schema else []
        yield from (line for at, part in inner for line in of_schema(part, at, is_sent))

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method} {path}"
            for parameter in operation.get("parameters", []):
                yield from of_schema(parameter["schema"], f"{route} ?{parameter['name']}", True)
                yield from [f"needs {route} ?{parameter['name']}"] if parameter["required"] else []
            for status, body in [("sent", operation.get("requestBody", {})), *operation["responses"].items()]:
                yield f"{route} {status}"
                for media in body.get("content", {}).values():
                    yield from of_schema(media.get("schema", {}), f"{route} {status}", status == "sent")


def breaks(then, now):
    """What is gone, and what an old call or route newly needs."""
    needed = [line.removeprefix("needs ") for line in set(now) - set(then) if line.startswith("needs ")]
    old_calls = {line.rpartition(mark)[0] for line in then for mark in (": ", " ?")} - {""}
    newly_needed = {
        f"needs {line}"
        for line in needed
        if any(line.rpartition(mark)[0] in old_calls for mark in (": ", " ?"))
        or f"{line.rpartition('.')[0]} is object" in then
    }
    return {line for line in set(then) - set(now) if not line.startswith("needs ")} | newly_needed


def unannounced(broken):
    """Less the routes, commands, fields and settings for which the changelog has an upgrade step."""
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    steps = re.findall(r"^\| (?:Call|Run|Read) `([^`]+)` \|", changelog, re.MULTILINE)
    broken = broken - set(re.findall(r"^\| Set `(\w+)` \| Remove it", changelog, re.MULTILINE))
    return {line for line in broken if not any(step.lower() in line for step in steps)}


def test_only_a_break_that_the_changelog_names_is_allowed():
    assert unannounced({"put /v1/contact 204", "put /v1/setup 200"}) == {"put /v1/setup 200"}


def test_a_lost_name_and_a_newly_needed_one_count_as_breaks():
    then = ["run: fast", "run: old", "post /a sent is object", "needs run: fast"]
    now = ["run: fast", "post /a sent is object", "needs run: key", "needs post /a sent.key", "needs new: key"]
    assert breaks(then, now) == {"run: old", "needs run: key", "needs post /a sent.key"}


def test_the_sdks_names_the_commands_flags_and_the_settings_are_kept(release):
    assert len(release.offered) > 500 and unannounced(breaks(release.offered, offered())) == set()


def test_the_routes_and_their_fields_are_kept(release, server):
    then, now = (set(api_lines(one)) for one in (release.openapi, server.http.get("/schema/openapi.json").json()))
    assert len(then) > 500 and unannounced(breaks(then, now)) == set()


@pytest.mark.parametrize("sdk", ["released", "today's"])
def test_a_program_of_the_release_runs(release, server, sdk):
    path = {"PYTHONPATH": str(release.folder / "sdk")} if sdk == "released" else {}
    command = [sys.executable, ROOT / "tests" / "released" / "program.py", server.url, ""]
    done = subprocess.run(command, env=server.product.environment() | path, capture_output=True, text=True)
    expected = ["real evidence supports https://ferry.example/ True", "2 True", "done invalid_request", "ok not_found"]
    assert done.stdout.splitlines() == expected, done.stderr


def test_a_data_folder_opens_whole(upgraded, llm):
    product, database, held = upgraded
    assert reports(product, **database) == held["reports"]

    server = product.serve(llm=llm.url, **database)
    server.http.headers["Authorization"] = f"Bearer {held['key']}"
    for check in held["checks"]:
        assert facts(check) - facts(server.http.get(f"/v1/checks/{check['id']}").json()) == set()
    _, judged, _, _, video = held["checks"]
    assert b"ftyp" in server.http.get(f"/v1/checks/{video['id']}/video").content[:12]
    with pytest.raises(NotAllowed):
        server.client.get(video["id"])

    with Client(server.url, api_key=held["key"]) as client:
        resumed = client.wait(held["pending"], timeout=120)
        assert resumed.evidence.verdict == "real" and resumed.evidence.items[0].origin == "library"
        distilled = client.wait(client.check(**example("bridge", depth="panel"))).final.model
    assert distilled == judged["final"]["model"]


def test_model_folders_are_served_and_rolled_back(release, models):
    product, then = Product(release.folder / "home", models), release.held["own_screen"]["screen"]
    story = EXAMPLES / "council-budget.json"
    (check,) = product.json_lines("check", story, "--depth=screen", screen_model=product.home / "own-screen")
    assert check["screen"]["model"] == then["model"] and check["screen"]["p_fake"] == pytest.approx(
        then["p_fake"], abs=0.05
    )
    assert "generation 1" in product.run("train", "rollback", "final").stdout


def test_an_archive_names_no_folder_but_its_own(release):
    everything = b"".join(file.read_bytes() for file in release.folder.rglob("*") if file.is_file())
    assert RECORDED_HOME.encode() in everything
    assert not any(place.encode() in everything for place in ("/home/", "/root/", "/tmp/", "/work/"))
