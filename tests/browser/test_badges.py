"""A badge belongs to what was checked, and always leads somewhere."""

from playwright.sync_api import expect
from support.chromium import badge, panel, part_badge, unless_keyed
from support.loopback import Loopback, Reply
from support.product import eventually, example

READS_REAL = "Unverified · reads like ordinary reporting"
READS_FAKE = "Unverified · reads like misinformation"
EDIT = "document.querySelector('article p').append(' Nobody will pay any tax at all.')"


def test_a_click_goes_on_to_the_evidence_and_an_automatic_check_does_not(browser, site, server, relay):
    browser.configure(automaticSites=["127.0.0.1"])
    page = browser.open(f"{site.url}/miracle-cure")
    expect(badge(page)).to_have_text("!Reads like misinformation")
    assert relay.rechecks() == []
    browser.click_icon(page)
    expect(badge(page)).to_have_text(f"!{READS_FAKE}")

    browser.configure(automaticSites=[])
    page = browser.open(f"{site.url}/council-budget")
    page.evaluate("""() => {
        window.seen = new Set();
        setInterval(() => seen.add(document.querySelector('factlight-badge')?.dataset.state), 2);
    }""")
    browser.in_worker(page, "chrome.action.onClicked.dispatch(tab); chrome.action.onClicked.dispatch(tab)")
    expect(badge(page)).to_contain_text(READS_REAL)
    assert "reads_real" in page.evaluate("[...seen]")
    assert len(relay.sent()) == len(relay.rechecks()) == 2
    assert page.locator("factlight-panel").count() == 0

    badge(page).click()
    panel(page).get_by_role("button", name="Check again").dblclick()
    eventually(lambda: len(relay.rechecks()) == 3)
    expect(badge(page)).to_contain_text(READS_REAL)
    assert len(relay.rechecks()) == 3


def test_the_readers_own_words_get_a_badge_of_their_own(browser, site, server, relay, llm):
    def with_sources(asked):
        if asked.path == "/v1/checks" and "text" in asked.json:
            return server.http.post(asked.path, json=asked.json | {"evidence": example("bridge")["evidence"]}).json()
        return None

    relay.instead = with_sources
    page = browser.checked(f"{site.url}/council-budget", READS_REAL)
    badge(page).click()
    report, false = panel(page), example("bridge")["title"]
    report.get_by_role("button", name="Edit the claim").click()
    report.get_by_role("textbox", name="Claim").fill(false)
    report.get_by_role("button", name="Check this claim").click()
    expect(part_badge(page)).to_contain_text("Your claim: The evidence shows this is false")
    expect(report.get_by_role("heading", level=1)).to_have_text(false)
    expect(badge(page)).to_contain_text(READS_REAL)
    assert browser.toolbar(page) == "?"

    browser.choose(page, "checkSelection", selectionText="The ferry sank in June.")
    expect(part_badge(page)).to_contain_text("Selected text: Unverified")
    badge(page).click()
    expect(report.get_by_role("heading", level=1)).to_have_text(example("council-budget")["title"])


def test_a_badge_follows_the_articles_words_and_not_its_address(browser, site):
    page = browser.checked(f"{site.url}/miracle-cure?utm_source=mail&ref=7", READS_FAKE)
    page.evaluate("history.replaceState(null, '', '/miracle-cure')")
    page.evaluate("document.querySelector('article p').insertAdjacentHTML('afterend', '<p>Updated 2 min ago</p>')")
    page.wait_for_timeout(400)
    assert READS_FAKE in badge(page).text_content()
    page.reload()
    expect(badge(page)).to_contain_text(READS_FAKE)

    page.evaluate(EDIT)
    expect(badge(page)).to_contain_text("Changed since it was checked")
    badge(page).click()
    panel(page).get_by_role("button", name="Check again").click()
    expect(badge(page)).to_contain_text("Unverified")

    site.pages["/miracle-cure"] = site.pages["/council-budget"]
    page.reload()
    eventually(lambda: browser.state_of(page)["standing"] == "absent")
    assert badge(page).count() == 0 and browser.toolbar(page) == ""


def test_after_back_the_badge_opens_its_report(browser, site, server):
    page = browser.checked(f"{site.url}/council-budget", READS_REAL)
    page.evaluate("window.wasKept = true")
    page.goto(f"{site.url}/bridge")
    eventually(lambda: browser.toolbar(page) == "")
    # Playwright loses track of a page that comes out of the back/forward cache, so the extension looks for us.
    page.evaluate("history.back()")
    look = """const func = () => {
        const badge = document.querySelector('factlight-badge');
        if (!document.querySelector('factlight-panel')) badge?.shadowRoot.querySelector('button').click();
        return badge && [window.wasKept, badge.dataset.state];
    };
    return (await chrome.scripting.executeScript({ target: { tabId: tab.id }, world: 'MAIN', func }))[0].result"""
    assert eventually(lambda: browser.in_worker(page, look)) == [True, "unverified"]
    frames = "(await chrome.runtime.getContexts({ tabIds: [tab.id] }))"
    eventually(lambda: browser.in_worker(page, f"return {frames}.some((one) => one.documentUrl.endsWith('#article'))"))
    assert browser.state_of(page, f"{site.url}/council-budget")["check"]["title"] == example("council-budget")["title"]


def test_a_deleted_check_and_a_new_key_are_no_dead_ends(browser, site, server, relay):
    page = browser.checked(f"{site.url}/council-budget", READS_REAL)
    badge(page).click()
    report = panel(page)
    link = report.get_by_role("link", name="Open the full report")

    def answers_anew(button):
        before = browser.state_of(page)["check"]["id"]
        report.get_by_role("button", name=button).click()
        eventually(lambda: browser.state_of(page).get("check", {}).get("id", before) != before)
        expect(badge(page)).to_contain_text(READS_REAL)
        assert server.client.get(link.get_attribute("href").rpartition("/")[2]).status == "done"

    server.client.delete(browser.state_of(page)["check"]["id"], history=True)
    answers_anew("Check again")

    relay.instead = unless_keyed("sesame")
    report.get_by_role("button", name="Check again").click()
    expect(report.get_by_role("button", name="Enter the key")).to_be_visible()
    assert "Bearer" not in report.locator("body").inner_text()
    browser.configure(key="sesame")
    answers_anew("Try again")


def test_warn_only_does_not_hide_a_stopped_server(browser, site):
    with Loopback(lambda _: Reply(status=502)) as stopped:
        browser.configure(server=stopped.url, automaticSites=["127.0.0.1"], warnOnly=True)
        expect(badge(browser.open(f"{site.url}/council-budget"))).to_contain_text("Server unreachable")


def test_escape_dark_mode_the_menus_tick_and_an_idle_page(browser, site):
    page = browser.checked(f"{site.url}/council-budget", READS_REAL)
    badge(page).click()
    expect(panel(page).get_by_role("heading", level=1)).to_be_visible()
    page.locator("article p").first.click(position={"x": 5, "y": 5})
    page.keyboard.press("Escape")
    expect(page.locator("factlight-panel")).to_have_count(0)

    page.emulate_media(color_scheme="dark")
    expect(badge(page).locator(".chip")).to_have_css("background-color", "rgb(42, 47, 57)")

    # Each look at the page asks whether the badge is still in it.
    looks = """const func = async () => {
        let looks = 0;
        await new Promise((done) => setTimeout(done, 300));
        Object.defineProperty(document.querySelector('factlight-badge'), 'isConnected', { get: () => ++looks });
        await new Promise((done) => setTimeout(done, 600));
        const idle = looks;
        document.body.append(' ');
        while (looks === idle) await new Promise((done) => setTimeout(done, 20));
        return idle;
    };
    return (await chrome.scripting.executeScript({ target: { tabId: tab.id }, func }))[0].result"""
    assert browser.in_worker(page, looks) == 0

    # No interface reads a menu item back.
    browser.in_worker(
        page,
        """const update = chrome.contextMenus.update;
        chrome.contextMenus.update = (id, to) => update(id, to).then(() => { globalThis.tick = to.checked })""",
    )
    for was_on, sites in ((False, ["127.0.0.1"]), (True, [])):
        click = {"menuItemId": "checkSite", "wasChecked": was_on}
        browser.in_worker(page, "chrome.permissions.request = async () => true")
        browser.in_worker(page, "chrome.contextMenus.onClicked.dispatch(argument, tab)", click)
        eventually(lambda was_on=was_on: browser.in_worker(page, "return globalThis.tick") is (not was_on))
        assert browser.in_worker(page, "return (await chrome.storage.local.get()).automaticSites") == sites
