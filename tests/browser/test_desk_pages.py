"""The desk's work in the server's pages, and their translations."""

import pytest
from playwright.sync_api import expect
from support.chromium import serious_faults
from support.product import eventually


def test_an_editor_rules_shares_and_splits(browser, product):
    server = product.serve()
    words = ["Senator Odile Marsh voted to put a tax on rainwater.", "Odile Marsh voted for a rainwater tax!"]
    first, _ = (server.finish(kind="claim", title=one) for one in words)
    page = browser.open(f"{server.url}/checks/{first.id}")
    page.get_by_role("button", name="Set the rating").click()
    page.get_by_role("combobox", name="Rating").select_option("False")
    page.get_by_label("A note for readers").fill("The vote was on drains.")
    page.get_by_label("Sources, one").fill("senate.example/votes/7")
    page.get_by_role("button", name="Save the rating").click()
    expect(page.locator(".verdict")).to_have_text("✕Rated by an editor: False")
    expect(page.get_by_role("link", name="https://senate.example/votes/7")).to_be_visible()
    page.get_by_text("Share this report").click()
    page.get_by_role("button", name="Make a link").click()
    shared = page.locator("#share a").inner_text()
    assert serious_faults(page) == []
    page.goto(shared)
    expect(page.get_by_text("The vote was on drains.")).to_be_visible()

    eventually(lambda: [group.count for group in server.client.groups()] == [2])
    page.goto(server.url)
    page.get_by_role("combobox", name="Show").select_option("What is spreading")
    page.get_by_text("Seen 2 times").click()
    page.get_by_role("button", name="Not the same claim").first.click()
    expect(page.locator("#recent > li")).to_have_count(2)


@pytest.mark.parametrize(
    ("language", "heading"), [("de-AT", "Stimmt das?"), ("hi", "क्या यह सही है?"), ("fi", "Does it")]
)
def test_the_pages_follow_the_browsers_language_and_say_who_translated(browser, server, language, heading):
    page = browser.context.new_page()
    page.add_init_script(f"Object.defineProperty(navigator, 'languages', {{ value: ['{language}'] }})")
    page.goto(server.url)
    expect(page.locator("h1")).to_contain_text(heading)
    expect(page.locator("main > p.quiet")).to_have_count(int(language != "fi"))
