"""The manual's examples run, and its commands, links and settings exist."""

import re
import shlex
import subprocess
import sys

import pytest
from support.product import ROOT
from support.videos import rolling

from factlight_export import options
from factlight_server import notices
from factlight_server.cli.options import EXPORT_COMMANDS, command_line
from factlight_server.settings import Settings

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "examples" / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}


def blocks(language, pages=PAGES):
    return [block for page in pages for block in re.findall(rf"```{language}\n(.*?)```", TEXTS[page], re.DOTALL)]


def commands(pages=PAGES):
    lines = re.findall(
        r"^(?:\w+=\S+ )*(?:factlight|scripts/run) (.*)", "".join(blocks("sh", pages)).replace("\\\n", " "), re.MULTILINE
    )
    return [arguments for line in lines if (arguments := shlex.split(line, comments=True))]


@pytest.mark.parametrize("code", blocks("python"), ids=range(len(blocks("python"))))
def test_python_examples_reach_a_verdict(server, llm, video_models, code, tmp_path):
    rolling(tmp_path / "clip.mp4")
    environment = server.product.environment(url=server.url)
    done = subprocess.run([sys.executable, "-c", code], env=environment, cwd=tmp_path, capture_output=True, text=True)
    verdicts = ("real ", "fake ", "uncertain ") if "clip.mp4" in code else ("real ", "fake ")
    assert done.stdout.startswith(verdicts), done.stdout + done.stderr


@pytest.mark.parametrize("arguments", commands(), ids=" ".join)
def test_commands_are_understood(arguments):
    parser = options.command_line() if arguments[0] in EXPORT_COMMANDS else command_line()
    assert parser.parse_args(arguments).command == arguments[0]


def test_the_examples_commands_run(product, monkeypatch):
    monkeypatch.chdir(ROOT)
    *_, last = runs = [product.run(*arguments) for arguments in commands([ROOT / "examples" / "README.md"])]
    assert [run.returncode for run in runs] == [0] * len(runs) and "verdict: real" in last.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", TEXTS[page]):
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", TEXTS[target], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_manual_names_every_setting_and_no_other():
    # The changelog also names those that are gone.
    manual = "".join(text for page, text in TEXTS.items() if page.name != "CHANGELOG.md")
    named = {name.lower() for name in re.findall(r"FACTLIGHT_([A-Z0-9_]*[A-Z])\b", manual)}
    fields = set(Settings.__struct_fields__)
    assert named - fields == {"url"}
    # One sentence covers the base URLs of all sources.
    assert {name for name in fields - named if not name.endswith("_url")} == set()


def test_the_manual_names_every_notice():
    assert {code for code in notices.EFFECTS if f"`{code}`" not in "".join(TEXTS.values())} == set()
