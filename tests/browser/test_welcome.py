"""The page that opens on install."""

from playwright.sync_api import expect
from support.chromium import serious_faults, unless_keyed
from support.loopback import Reply
from support.product import eventually


def test_it_pairs_with_a_server_that_has_no_keys_by_one_click(browser, product):
    server = product.serve()
    browser.options.evaluate("server => chrome.storage.local.set({ server, pairing: '' })", server.url)
    page = browser.open(f"{browser.base}/options.html")
    expect(page.locator("#connection-status")).to_contain_text("Click Allow")
    assert page.evaluate("url => fetch(url).then((reply) => reply.status)", f"{server.url}/v1/checks") == 403
    asking = eventually(
        lambda: page.wait_for_timeout(50) or next((one for one in browser.context.pages if "/pair#" in one.url), None)
    )
    asking.get_by_role("button", name="Allow").click()
    expect(page.locator("#connection-status")).to_contain_text("Connected to Factlight")
    eventually(lambda: page.wait_for_timeout(50) or asking.is_closed())


def test_it_finds_the_server_keeps_the_choices_and_ends_on_an_example(browser, relay):
    relay.instead = lambda _: Reply(status=502)
    # The tests' server is offline. This shows it as one that searches if the reader agrees.
    relay.edit = lambda content: content.replace(b'"searches":false', b'"searches":true')
    page = browser.open(f"{browser.base}/options.html")
    status = page.locator("#connection-status")
    expect(status).to_contain_text("No Factlight server answers")
    relay.instead = unless_keyed("sesame")
    expect(status).to_contain_text("needs its key")
    page.get_by_label("Address", exact=True).fill(f"{relay.url.removeprefix('http://')}/")
    for key, answer in (("barley", "does not accept this key"), ("sesame", "Connected to Factlight")):
        page.get_by_label("Key, if").fill(key)
        page.get_by_role("button", name="Save and test").click()
        expect(status).to_contain_text(answer)
    expect(page.get_by_text("Factlight is ready to check")).to_be_visible()

    searches = page.get_by_label("Allow web searches")
    expect(searches).not_to_be_checked()
    searches.check()
    eventually(lambda: page.evaluate("chrome.storage.local.get()")["searchOutside"])
    page.get_by_label("Site, such as").fill("http://localhost/news")
    page.get_by_role("button", name="Add the site").click()
    expect(page.locator("#sites")).to_contain_text("localhost")

    page.reload()
    expect(searches).to_be_checked()
    expect(page.locator("#server")).to_have_value(relay.url)
    page.get_by_role("button", name="Remove localhost").click()
    expect(page.locator("#sites li")).to_have_count(0)
    page.get_by_role("button", name="Check this story").click()
    expect(page.locator("#example .verdict")).to_have_text("✕The evidence shows this is false")
    assert serious_faults(page) == []


def test_signing_out_in_one_tab_signs_out_the_others(browser, product):
    url = product.serve(api_key="sesame").url
    tabs = [browser.open(url) for _ in range(2)]
    for tab in tabs:
        tab.locator("#error input").fill("sesame")
        tab.locator("#error button").click()
        expect(tab.get_by_role("button", name="Sign out")).to_be_visible()
    tabs[1].get_by_role("button", name="Sign out").click()
    expect(tabs[0].get_by_role("alert")).to_contain_text("needs a key")
    assert tabs[0].evaluate("sessionStorage.getItem('key')") is None
