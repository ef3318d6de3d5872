"""The server's pages as a reader meets them: in plain Chromium, which keeps the pages that it leaves."""

import os
import re
import secrets
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from support.chromium import serious_faults
from support.product import example

from factlight import NotAllowed

OPERATORS_WORDS = re.compile(r"FACTLIGHT_|`|[Pp]anel|LLM|classifier|[Ss]alience|Bearer|Expected")
CLAIM = "The Skerry Point ferry will run on electric power from June."


@pytest.fixture(scope="module")
def _plain():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which(os.environ.get("CHROMIUM", "chromium")),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
            ignore_default_args=["--disable-back-forward-cache"],
        )


@pytest.fixture
def page(_plain):
    with _plain.new_context() as context:
        opened = context.new_page()
        opened.on("dialog", lambda dialog: dialog.accept())
        yield opened


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def click_away(page, name, **how):
    with page.expect_navigation():
        button(page, name).click(**how)


def sign_in(page, key):
    page.get_by_label("This server's key").fill(key)
    button(page, "Use this key").click()


def go_back_until(page, condition):
    """Playwright loses sight of a page that comes out of the back/forward cache, so Chromium is asked directly."""
    session = page.context.new_cdp_session(page)

    def value_of(expression):
        return session.send("Runtime.evaluate", {"expression": expression})["result"].get("value")

    value_of("history.back()")
    for _ in range(300):
        page.wait_for_timeout(100)
        if value_of(condition):
            return value_of
    raise AssertionError(value_of("location.href + document.body.innerText"))


def test_an_article_is_one_item_whose_verdicts_stand_under_their_own_words(page, server, llm):
    story = example("bridge", title=f"Harrowmere bridge story {(word := secrets.token_hex(5))}", depth="screen")
    sentence = example("bridge")["title"]
    first = server.client.check(**story)
    page.goto(f"{server.url}/checks/{first.id}")
    click_away(page, "Check again", click_count=2)
    button(page, "Edit the claim").click()
    page.get_by_label("Claim", exact=True).fill(sentence)
    click_away(page, "Check this claim")
    expect(page.locator(".verdict")).to_contain_text("The evidence shows this is false")
    expect(page.get_by_role("heading", level=1)).to_have_text(sentence)
    expect(page.locator(".history summary")).to_have_text("Other checks of this (2)")
    report = page.url

    page.goto(server.url)
    page.get_by_label("Search them").fill(word)
    expect(page.locator("#recent li")).to_have_count(1)
    article, own = (page.locator("#recent .listed").filter(has_text=words) for words in (word, sentence))
    expect(own).to_contain_text("The evidence shows this is false")
    expect(article).to_contain_text("3 checks")
    expect(article).not_to_contain_text("is false")
    page.goto(report)
    click_away(page, "Delete this check")
    assert list(server.client.checks(q=word)) == []


def test_a_correction_is_shown_after_a_reload_and_keeps_its_note(page, server):
    check = server.client.check(**example("council-budget", title=secrets.token_hex(5), depth="screen"))
    page.goto(f"{server.url}/checks/{check.id}")
    for label, note in (("It is satire", "A joke site."), ("It is false or misleading", None)):
        button(page, "This is wrong").click()
        page.get_by_label(label).check()
        if note:
            page.get_by_label("Why?").fill(note)
        button(page, "Save my correction").click()
        expect(page.get_by_text("Saved on your server")).to_be_visible()
        page.reload()
        expect(page.locator(".correction")).to_contain_text(f"{label}A joke site.")


def test_the_list_is_paged_searched_and_filtered(page, server):
    word = secrets.token_hex(5)
    server.client.check(kind="claim", title=f"A claim on {word}", depth="screen")
    for number in range(21):
        server.client.check(text=f"Note {number} on {word}.", depth="screen")
    page.goto(server.url)
    page.get_by_label("Search them").fill(f"{word.upper()} note")
    page.keyboard.press("Enter")
    page.wait_for_timeout(300)
    rows = page.locator("#recent a")
    expect(rows).to_have_count(20)
    button(page, "Older").click()
    expect(rows).to_have_text([f"Note 0 on {word}."])
    page.get_by_label("Search them").fill(word)
    page.get_by_label("Kind").select_option("claim")
    expect(rows).to_have_text([f"A claim on {word}"])
    page.get_by_label("Result").select_option("fake")
    expect(page.locator("#recent")).to_have_text("No check fits.")


def test_a_chosen_file_can_be_removed_and_too_long_a_title_is_explained(page, server):
    page.goto(server.url)
    page.get_by_label("Or choose a video").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"x"})
    button(page, "Remove the file").click()
    page.get_by_label("Paste a link").fill(f"https://news.example/{'a' * 8000}")
    button(page, "Check").click()
    expect(page.get_by_role("alert")).to_have_text("The address is too long: the limit is 8000 characters.")


def test_the_language_notice_is_given_once_and_right_to_left_text_runs_that_way(page, server):
    check = server.finish(kind="claim", title="הגשר בעיר העתיקה קרס ביום שלישי בערב, כך מדווחים התושבים.")
    page.goto(f"{server.url}/checks/{check.id}")
    expect(page.get_by_text(re.compile("not in English|in Hebrew"))).to_have_count(1)
    expect(page.get_by_role("heading", level=1)).to_have_css("direction", "rtl")
    button(page, "Type it in English").click()
    expect(page.get_by_label("Claim", exact=True)).to_be_focused()


def test_back_does_not_show_a_deleted_report(page, server):
    check = server.client.check(**example("council-budget", title=(word := secrets.token_hex(5)), depth="screen"))
    page.goto(f"{server.url}/checks/{check.id}")
    expect(page.get_by_role("heading", name=word)).to_be_visible()
    page.wait_for_load_state("networkidle")
    page.evaluate("window.wasKept = true")
    with page.expect_navigation():
        page.get_by_role("link", name="Factlight").click()
    server.client.delete(check)
    value_of = go_back_until(page, "document.body.innerText.includes('It may have been deleted')")
    assert value_of("window.wasKept") and word not in value_of("document.title + document.body.innerText")


def test_hints_lead_to_the_operators_choice_of_evidence(page, product, sources):
    sources.empty = True
    server = product.serve(**sources.settings | {"sources": "", "contact": "", "brave_key": ""})
    page.goto(f"{server.url}/setup")
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.get_by_label("Allow web searches").uncheck()
    unsearched = server.finish(kind="claim", title=CLAIM)
    assert not sources.asked

    page.goto(f"{server.url}/checks/{unsearched.id}")
    expect(button(page, "Get Wikipedia")).to_be_visible()
    expect(button(page, "Get the fact checks")).to_be_hidden()
    page.get_by_text("Other things to try").click()
    expect(button(page, "Get the fact checks")).to_be_visible()
    assert serious_faults(page) == [] and not OPERATORS_WORDS.search(page.inner_text("main"))
    click_away(page, "Allow searches")
    page.get_by_label("Allow web searches").check()
    page.get_by_label("Your e-mail address").fill("desk@herald.example")
    button(page, "Save the contact").click()
    expect(page.get_by_text("The contact is saved.")).to_be_visible()
    assert serious_faults(page) == []
    assert server.finish(kind="claim", title=CLAIM).id != unsearched.id and sources.asked

    page.goto(f"{server.url}/checks/{unsearched.id}")
    page.get_by_text("Other things to try").click()
    expect(button(page, "Search the web")).to_be_visible()
    ada = server.connect(product.run("keys", "add", "ada").stdout.strip())
    assert (ada.setup().may_change, ada.setup().contact) == (False, None)
    with pytest.raises(NotAllowed):
        ada.change_setup(searches=False)


def test_the_report_shows_the_words_that_the_judge_quoted(page, server, llm):
    met, deeds = "The Harrowmere council met to talk about the park.", "The park's deeds stay in the council's safe."
    llm.values["quotes"] = [{"number": 1, "words": deeds}]
    evidence = [{"title": "Harrowmere park", "text": f"{met} {deeds}"}]
    check = server.finish(kind="claim", title="The Harrowmere council sold the park.", evidence=evidence, refresh=True)
    page.goto(f"{server.url}/checks/{check.id}")
    expect(page.locator(".sources")).to_contain_text(deeds)
    expect(page.locator(".sources")).not_to_contain_text(met)


def test_an_environment_variable_wins_and_the_page_says_so(page, server):
    page.goto(f"{server.url}/setup")
    expect(page.get_by_label("Allow web searches")).to_be_disabled()
    expect(page.get_by_text("started in offline mode")).to_have_count(3)
    assert server.http.put("/v1/setup", json={"searches": True}).status_code == 400


def test_messages_for_the_operator_are_left_out(page, server):
    page.goto(server.url)
    shown = page.evaluate(
        "async (messages) => messages.map((await import('/static/notices.js')).forReaders)",
        [
            "Brave answered 401. Check FACTLIGHT_BRAVE_KEY and its allowance.",
            "Run `factlight build llm`.",
            "No `text`.",
        ],
    )
    assert shown[::2] == ["Brave answered 401.", "No “text”."] and "The person who runs it" in shown[1]


def test_a_key_is_asked_for_and_given_up_and_a_restart_is_outlived(page, product):
    server = product.serve(api_key="sesame")
    page.goto(server.url)
    page.get_by_label("Paste a link").fill(CLAIM)
    sign_in(page, "sesam")
    expect(page.get_by_role("alert")).to_contain_text("does not accept that key")
    sign_in(page, "sesame")
    expect(page.get_by_text("Nothing has been checked yet.")).to_be_visible()
    expect(page.get_by_label("Paste a link")).to_have_value(CLAIM)

    server.stop()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    product.serve(port=urlsplit(server.url).port, api_key="sesame")
    expect(page.get_by_role("alert", include_hidden=True)).to_be_empty()

    click_away(page, "Check")
    expect(page.get_by_role("heading", name=CLAIM)).to_be_visible()
    click_away(page, "Sign out")
    expect(page.get_by_role("alert")).to_contain_text("needs a key")
    page.evaluate("window.isLast = true")
    value_of = go_back_until(page, "!window.isLast && document.body.innerText.includes('needs a key')")
    assert "Skerry" not in value_of("document.body.innerText + document.querySelector('textarea').value")
