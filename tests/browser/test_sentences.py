"""Every claim of a text: in the report, from the home page, and in the page that is being read."""

import docx
import msgspec
from msgspec.structs import replace
from playwright.sync_api import expect
from support.chromium import article_page, badge, panel, serious_faults
from support.drafts import HEADLINE, OPINION, RIGHT, SOURCE, WRONG
from support.product import eventually
from support.records import RUNNING

from factlight import Citation, Coverage, Notice, Sentence

MOUNT = """async () => {
  const { mountReport } = await import("/static/report.js");
  const root = document.createElement("article");
  document.querySelector("main").replaceChildren(root);
  window.show = mountReport(root, { recheck: async (_, changes) => { window.asked = changes } });
}"""
MARKED = (
    "mark => [...CSS.highlights.get(`factlight-${mark}`) ?? []].map(r => [r.startContainer.parentNode.tagName, `${r}`])"
)


def report(browser, server):
    """A report with no check behind it, and the function that shows it a state."""
    page = browser.open(f"{server.url}/checks/none")
    expect(page.get_by_role("alert")).to_contain_text("There is no such check")
    page.evaluate(MOUNT)
    return page, lambda **fields: page.evaluate("check => show(check)", msgspec.to_builtins(replace(RUNNING, **fields)))


def test_results_come_in_without_taking_the_focus_or_closing_a_finding(browser, server):
    page, show = report(browser, server)
    texts = ["It has <b>34</b> berths.", "It opened in May.", "It is the largest.", "How lovely!"]
    waiting = [
        Sentence(text=text, start=0, paragraph=at // 2, verdict=None, reason=Notice("waiting", "Not yet."))
        for at, text in enumerate(texts)
    ]
    cited = [Citation(id=1, url="javascript:alert(1)", title="notes.txt", quote="It has <i>21</i> berths.")]
    settled = [
        replace(waiting[0], verdict="fake", reason=Notice("other_figure", "Gives 21, not 34."), citations=cited),
        replace(waiting[1], verdict="real", reason=Notice("supports", "Says so.")),
        replace(waiting[2], verdict="uncertain", reason=Notice("no_evidence", "No source speaks of it.")),
        replace(waiting[3], reason=Notice("opinion", "An opinion.")),
    ]
    show(title="The marina", sentences=[settled[0], *waiting[1:]])
    expect(page.locator(".tally")).to_have_text("✕Contradicted: 1…Waiting: 3")
    first = page.get_by_role("button", name=f"Contradicted: {texts[0]}")
    expect(page.get_by_text("Gives 21, not 34.")).to_be_hidden()
    first.press("Enter")

    show(title="The marina", sentences=settled, status="done", stage=None)
    expect(first).to_be_focused()
    expect(page.locator(".finding:visible")).to_have_text(f"✕ContradictedGives 21, not 34.{cited[0].quote}notes.txt")
    expect(page.locator(".paragraph").last.locator(".sentence")).to_have_text([f"?{texts[2]}", f"–{texts[3]}"])
    assert page.locator("article :is(a, b, i)").count() == 0
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert serious_faults(page) == []


def test_the_buttons_start_no_panel_and_nothing_to_check_is_an_answer(browser, server):
    page, show = report(browser, server)
    every, wording = (page.get_by_role("button", name=name) for name in ("Check every claim", "Mark persuasive"))
    done = {"status": "done", "stage": None}
    show(**done)
    wording.click()
    assert page.evaluate("asked") == {"persuasion": True, "depth": "screen"}
    show(**done, basis="evidence", coverage=Coverage(claims=5, checked=2))
    wording.click()
    assert page.evaluate("asked") == {"persuasion": True, "depth": "evidence"}
    every.click()
    assert page.evaluate("asked") == {"every_claim": True, "depth": "evidence", "persuasion": False}

    show(**done, coverage=Coverage(claims=0, checked=0), warnings=[Notice("nothing_to_check", "It states no fact.")])
    expect(page.locator(".verdict")).to_have_text("–Nothing here to check")
    expect(every).to_be_hidden()


def test_a_draft_is_checked_against_its_source_files(browser, server, tmp_path):
    draft = docx.Document()
    for paragraph in (HEADLINE, f"{RIGHT} {WRONG}", OPINION):
        draft.add_paragraph(paragraph)
    draft.save(tmp_path / "draft.docx")
    (tmp_path / "notes.txt").write_text(SOURCE)
    (tmp_path / "scan.pdf").write_text("No PDF at all.")
    page = browser.open(server.url)
    page.get_by_text("Check a draft against its sources").click()
    page.get_by_label("read the draft from a file").set_input_files(tmp_path / "draft.docx")
    expect(page.get_by_label("Your draft")).to_have_value(f"{HEADLINE}\n\n{RIGHT} {WRONG}\n\n{OPINION}")
    page.get_by_label("Its sources").set_input_files([tmp_path / "notes.txt", tmp_path / "scan.pdf"])
    page.get_by_role("button", name="Check the draft").click()
    expect(page.locator("#draft-errors")).to_contain_text("scan.pdf: is damaged")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#draft-errors")).to_be_empty()

    page.get_by_role("button", name="Remove scan.pdf").click()
    page.get_by_role("button", name="Check the draft").click()
    page.get_by_role("button", name=f"Contradicted: {WRONG}").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(HEADLINE)
    expect(page.locator(".finding:visible")).to_contain_text("notes.txt")
    expect(page.locator(".finding:visible blockquote").first).to_contain_text("120 boats")
    expect(page.get_by_role("button", name=f"Supported: {RIGHT}")).to_be_visible()

    page.get_by_role("button", name="Edit the draft").click()
    page.get_by_label("Your draft").fill(page.get_by_label("Your draft").input_value().replace("450", "120"))
    page.get_by_role("button", name="Check the edited draft").click()
    expect(page.locator(".tally")).to_have_text("✓Supported: 3–Not checked: 1")
    expect(page.get_by_text(f"Not checked: “{OPINION}”")).to_be_visible()


def test_the_home_page_asks_for_every_claim_of_any_input(browser, server):
    page = browser.open(server.url)
    page.get_by_label("Paste a link").fill(f"{RIGHT} {WRONG}")
    page.get_by_label("Check every claim").check()
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator(".sentence.unsupported")).to_have_text([f"?{RIGHT}", f"?{WRONG}"])


def test_sentences_are_marked_in_the_page_and_a_click_shows_the_sources_words(browser, site, product, tmp_path):
    (tmp_path / "notes.txt").write_text(SOURCE)
    assert product.run("library", "add", tmp_path / "notes.txt").returncode == 0
    browser.connect(product.serve().url)
    html = article_page({"title": HEADLINE, "text": f"{RIGHT}\n\n{WRONG}\n\n{OPINION}"})
    site.pages["/marina"] = html.replace("450", "<b>450</b><sup>7</sup>").replace("<nav>", f"<nav>{WRONG}")
    page = browser.open(f"{site.url}/marina")
    paragraphs = "[...document.querySelectorAll('article p')].map(p => p.outerHTML)"
    before = page.evaluate(paragraphs)

    browser.choose(page, "checkEveryClaim")
    # The footnote's mark is no part of the figure, but lies within the marked words.
    marked = [["P", WRONG.replace("450", "4507")]]
    assert eventually(lambda: page.evaluate(MARKED, "contradicted")) == marked
    assert page.evaluate(MARKED, "supported") == [["P", RIGHT]]
    page.locator("article b").click()
    finding = page.frame_locator("factlight-finding iframe")
    expect(finding.locator("blockquote").first).to_contain_text("120 boats")
    sentence, frame = (page.locator(part).bounding_box() for part in ("p:has(b)", "factlight-finding iframe"))
    assert 0 <= frame["y"] - sentence["y"] - sentence["height"] < 20
    assert serious_faults(page.frames[-1]) == []
    assert page.evaluate(paragraphs) == before
    assert "120" not in page.evaluate("document.querySelector('factlight-finding').shadowRoot.textContent")

    page.keyboard.press("Escape")
    expect(page.locator("factlight-finding")).to_have_count(0)
    page.evaluate("for (const p of document.querySelectorAll('article p')) p.replaceWith(p.cloneNode(true))")
    eventually(lambda: page.evaluate(MARKED, "contradicted") == marked)
    badge(page).click()
    expect(panel(page).get_by_role("button", name=f"Contradicted: {WRONG}")).to_be_visible()
    page.evaluate("history.pushState(null, '', '/elsewhere')")
    eventually(lambda: not page.evaluate(MARKED, "contradicted"))
