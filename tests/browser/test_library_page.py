"""The library's page, and a report that leads with a fact check."""

from playwright.sync_api import expect
from support.chromium import serious_faults
from support.reviews import FERRY


def test_an_uploaded_fact_check_leads_the_report_until_it_is_removed(browser, product, tmp_path):
    server = product.serve()
    (table := tmp_path / "checks.csv").write_text(f"Claim,Verdict,Publisher\n{FERRY},False,<b>Harbour</b> Facts\n")
    page = browser.open(f"{server.url}/library")
    page.get_by_label("Tables of fact checks").set_input_files(table)
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("#added")).to_contain_text("1 added")
    page.get_by_label("Search it for a claim").fill("ferry aground")
    page.get_by_role("button", name="Search", exact=True).click()
    expect(page.locator("#hits")).to_contain_text(FERRY)
    assert serious_faults(page) == []

    page.goto(server.url)
    page.get_by_label("Paste a link").fill(FERRY)
    page.get_by_role("button", name="Check", exact=True).click()
    expect(page.locator(".verdict")).to_contain_text("<b>Harbour</b> Facts rated a matching claim False")
    expect(page.locator(".fact-check")).to_contain_text(FERRY)
    assert serious_faults(page) == []

    page.goto(f"{server.url}/library")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#files")).to_contain_text("The library is empty.")
