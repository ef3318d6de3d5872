"""The MCP server, the npm package, the generated client and the guard example, each as its user runs it."""

import inspect
import json
import os
import shutil
import subprocess
import sys

import mcp
import pytest
from support.product import EXAMPLES, ROOT
from support.reviews import FERRY

import factlight

TOOLS = ROOT / "extension" / "node_modules" / ".bin"
PROGRAM = """import { Factlight } from "factlight";
import type { Check } from "factlight/types";

const [title, client] = ["The fare is 12 euros.", new Factlight("SERVER")];
const check: Check = await client.wait(await client.check({ kind: "claim", title, evidence: [{ text: title }] }));
// @ts-expect-error
const wrong: number = check.verdict;
console.log(wrong);
"""


async def test_an_assistant_gets_verdicts_with_their_citations(product, tmp_path):
    row = {"claim": FERRY, "rating": "False", "url": "https://facts.example/1"}
    (tmp_path / "checks.jsonl").write_text(json.dumps(row))
    product.run("library", "add", tmp_path / "checks.jsonl")
    async with mcp.Client(
        mcp.StdioServerParameters(command="factlight", args=["mcp"], env=product.environment())
    ) as client:
        claim = (await client.call_tool("check_claim", {"claim": FERRY})).structured_content
        assert (claim["verdict"], claim["citations"][0]["url"]) == ("fake", row["url"])
        asked = {"text": "The fare is 21 euros.", "sources": ["The fare is 12 euros."]}
        (sentence,) = (await client.call_tool("check_text", asked)).structured_content["sentences"]
        assert (sentence["verdict"], sentence["citations"][0]["quote"]) == ("fake", "The fare is 12 euros.")
        found = (await client.call_tool("search_fact_checks", {"query": "ferry children"})).structured_content
        assert [(one["claim"], one["rating"]) for one in found["fact_checks"]] == [(FERRY, "False")]
        refused = await client.call_tool("check_claim", {"claim": " "})
        assert refused.is_error and "Nothing to check" in refused.content[0].text


def test_the_npm_package_installs_has_types_and_reaches_a_verdict(server, llm, tmp_path):
    def run(*command, folder=tmp_path):
        environment = os.environ | {"PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    source = shutil.copytree(ROOT / "server" / "factlight_server" / "web" / "client", tmp_path / "source")
    run("npm", "pack", folder=source)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    run("npm", "install", "--offline", "--no-audit", source / f"factlight-{factlight.__version__}.tgz")
    (tmp_path / "program.ts").write_text(PROGRAM.replace("SERVER", server.url))
    run("tsc", "program.ts", "--strict", "--module", "nodenext", "--target", "esnext", "--skipDefaultLibCheck")
    assert run("node", "program.js") == "real\n"


def test_the_blocking_client_is_the_one_that_is_generated():
    written = subprocess.check_output([sys.executable, ROOT / "scripts" / "write-sync-client"], text=True)
    assert written == (ROOT / "sdk" / "factlight" / "_client.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("client", [factlight.Client, factlight.AsyncClient])
def test_each_public_call_has_an_example_of_itself(client):
    calls = {name: call for name, call in inspect.getmembers(client) if not name.startswith("_")}
    assert [name for name, call in calls.items() if f"client.{name}(" not in (call.__doc__ or "")] == []


def test_the_guard_passes_only_the_supported_answer(server):
    printed = subprocess.check_output(
        [sys.executable, EXAMPLES / "guard.py"], env=server.product.environment(url=server.url)
    )
    assert printed.decode().splitlines() == ["A ticket costs 12 euros.", "I could not find that in the sources."]
