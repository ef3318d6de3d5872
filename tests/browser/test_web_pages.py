"""The server's own pages."""

import subprocess

from playwright.sync_api import expect
from support.chromium import EXTENSION, serious_faults
from support.product import ROOT, example

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'


def test_an_example_leads_to_a_report_and_is_listed(browser, server, llm):
    page = browser.open(server.url)
    title = example("bridge")["title"]
    page.get_by_role("button", name=title).click()
    expect(page.get_by_text("The sources disagree with the story.")).to_be_visible()
    page.get_by_role("button", name="Source 1").first.click()
    expect(page.locator("#source-1")).to_be_focused()
    assert serious_faults(page) == []
    page.get_by_role("link", name="Factlight").click()
    expect(page.locator("#recent li").filter(has_text=title).first).to_contain_text("The evidence shows this is false")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_faults(page) == []


def test_pasted_text_is_checked_and_a_refusal_is_explained(browser, server):
    page = browser.open(server.url)
    field, story = page.get_by_label("Paste a link"), example("council-budget")
    field.fill("https://news.example/story")
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("the server is in offline mode. Paste its text instead.")
    field.fill(f"{story['title']}\n{story['text']}")
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator(".verdict")).to_contain_text("Reads like ordinary reporting")
    page.on("dialog", lambda dialog: dialog.accept())
    report = page.url
    page.get_by_role("button", name="Delete this check").click()
    page.wait_for_url(f"{server.url}/")
    page.goto(report)
    expect(page.get_by_role("alert")).to_contain_text("There is no such check")


def test_markup_shows_as_text_and_only_web_addresses_are_links(browser, server, llm):
    llm.values["answer"] = "<b>bold</b> <script>document.title=1</script>"
    evidence = [
        {"url": url, "title": MARKUP, "text": f"The bridge is {state}. {MARKUP}"}
        for url, state in (("javascript:alert(1)", "open to all traffic today"), ("https://a.example/", "not shut"))
    ]
    check = server.finish(
        kind="claim", title=f"The bridge is open {MARKUP}", url="data:text/html,x", evidence=evidence, depth="panel"
    )
    page = browser.open(f"{server.url}/checks/{check.id}")
    expect(page.get_by_role("heading", level=1)).to_contain_text(MARKUP)
    expect(page.locator("dd").first).to_contain_text(llm.values["answer"])
    expect(page.locator("blockquote").first).to_contain_text(MARKUP)
    assert page.locator("#report :is(img, script), #report :not(dt) > b").count() == 0
    assert page.locator("#report a").evaluate_all("links => links.map((a) => a.href)") == ["https://a.example/"]


def test_the_generated_types_match_the_server(server):
    """If this fails, run `npm run types` in `extension` beside a running server."""
    command = ["npx", "openapi-typescript", f"{server.url}/schema/openapi.json", "--default-non-nullable=false"]
    generated = subprocess.run(command, cwd=EXTENSION, capture_output=True, encoding="utf-8", check=True).stdout
    assert generated == (ROOT / "server/factlight_server/web/client/schema.d.ts").read_text(encoding="utf-8")
