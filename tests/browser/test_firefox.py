"""The Firefox build in real Firefox, from a click on the toolbar's button."""

import gc
import os
import shutil
import socket
import warnings

import pytest
from feeds import feed_page
from marionette_driver.addons import Addons
from marionette_driver.marionette import Marionette
from support.chromium import EXTENSION
from support.product import eventually

CLICK_ICON = """
const { ExtensionParent } = ChromeUtils.importESModule("resource://gre/modules/ExtensionParent.sys.mjs");
const { extension } = WebExtensionPolicy.getByID(arguments[0]);
ExtensionParent.apiManager.global.browserActionFor(extension).triggerAction(window);
"""
INSIDE = "return document.querySelector(arguments[0])?.shadowRoot.querySelector(arguments[1])"


@pytest.fixture
def firefox(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Marionette leaves a socket open each time that it finds the browser not yet listening.
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        browser = Marionette(
            port=port,
            app="fxdesktop",
            bin=shutil.which(os.environ.get("FIREFOX", "firefox")),
            headless=True,
            app_args=["--remote-allow-system-access"],
            gecko_log=str(tmp_path / "firefox.log"),
            prefs={"network.dns.disabled": True, "network.proxy.type": 0, "network.security.ports.banned": "8787"},
        )
        browser.start_session()
        gc.collect()
    yield browser
    browser.quit(in_app=True)
    browser.cleanup()


def installed(firefox, server):
    """It leaves the options page in front."""
    article = firefox.current_window_handle
    addon = Addons(firefox).install(str(EXTENSION / ".output" / "firefox-mv3"), temp=True)
    (options,) = eventually(lambda: set(firefox.window_handles) - {article})
    firefox.switch_to_window(options)
    address = eventually(lambda: firefox.find_elements("css selector", "#address[open] #server"))[0]
    address.clear()
    address.send_keys(server.url)
    firefox.find_element("css selector", "#connection button").click()
    (asking,) = eventually(lambda: set(firefox.window_handles) - {article, options})
    firefox.switch_to_window(asking)
    eventually(lambda: [one for one in firefox.find_elements("css selector", "#pair button") if one.text])[0].click()
    firefox.switch_to_window(options)
    eventually(lambda: "Connected" in firefox.find_element("id", "connection-status").text)
    return addon


def test_a_feed_is_marked_as_it_scrolls(firefox, server, site):
    link = '<a href="https://theonion.com/story">A story</a>'
    site.pages["/home"] = feed_page("mastodon", {1: link, 203: link})
    firefox.navigate(f"{site.url}/home")
    feed = firefox.current_window_handle
    installed(firefox, server)
    firefox.find_element("id", "site").send_keys("127.0.0.1")
    firefox.find_element("css selector", "#new-site button").click()
    firefox.switch_to_window(feed)
    rows = "return [...document.querySelectorAll('.row:has(factlight-mark)')].map((row) => +row.dataset.number)"
    eventually(lambda: firefox.execute_script(rows) == [1])
    firefox.execute_script("window.scrollTo(0, 130 * 200)")
    eventually(lambda: firefox.execute_script(rows) == [203])


def test_a_click_gives_a_badge_and_a_panel(firefox, server, site):
    firefox.navigate(f"{site.url}/council-budget")
    article, addon = firefox.current_window_handle, installed(firefox, server)
    firefox.switch_to_window(article)
    with firefox.using_context("chrome"):
        firefox.execute_script(CLICK_ICON, [addon])
    badge = eventually(lambda: firefox.execute_script(INSIDE, ["factlight-badge", "button"]))
    eventually(lambda: "reads like ordinary reporting" in badge.get_property("textContent"))
    badge.click()
    firefox.switch_to_frame(eventually(lambda: firefox.execute_script(INSIDE, ["factlight-panel", "iframe"])))
    eventually(lambda: "What would help" in firefox.execute_script("return document.body?.textContent ?? ''"))
