import { defineConfig } from "wxt";
import { unchangedFiles } from "./package-files";

const SHARED = "server/factlight_server/web/static";
const ANY_SITE = ["http://*/*", "https://*/*"];

export default defineConfig({
  srcDir: "src",
  manifestVersion: 3,
  imports: false,
  alias: { "@web": `../${SHARED}` },
  hooks: { "build:publicAssets": (wxt, files) => void files.push(...unchangedFiles(wxt.config.root)) },
  zip: {
    name: "factlight",
    // Mozilla's reviewers rebuild the extension, which takes the modules shared with the server's pages.
    sourcesRoot: "..",
    excludeSources: ["**"],
    includeSources: [
      "extension/*.{json,ts}",
      "extension/{src,public}/**",
      "server/factlight_server/web/{static,client}/**",
      "docs/extension.md",
      "LICENSE",
    ],
  },
  manifest: ({ browser }) => ({
    name: "Factlight",
    description: "__MSG_description__",
    default_locale: "en",
    // The server keeps its checks, and nothing may be kept of a private window.
    incognito: "not_allowed",
    permissions: ["activeTab", "scripting", "storage", "contextMenus", ...(browser === "firefox" ? ["menus"] : [])],
    host_permissions: ["http://127.0.0.1/*", "http://localhost/*"],
    // Asked for one site at a time: for automatic checks there, or for a server on another machine.
    optional_host_permissions: ANY_SITE,
    action: { default_title: "__MSG_checkPage__" },
    commands: { _execute_action: { suggested_key: { default: "Alt+Shift+K" } } },
    web_accessible_resources: [{ resources: ["panel.html", "finding.html"], matches: ANY_SITE }],
    // Firefox's default policy would upgrade requests to a plain-HTTP server on this machine.
    content_security_policy: { extension_pages: "script-src 'self'; object-src 'self'" },
    ...(browser === "firefox"
      ? {
          browser_specific_settings: {
            gecko: {
              id: "{6f1d3c0e-8a47-4c5b-9b0a-7d52e3f4a9c1}",
              strict_min_version: "140.0",
              data_collection_permissions: {
                required: ["websiteContent", "browsingActivity", "personalCommunications"],
              },
            },
            gecko_android: { strict_min_version: "142.0" },
          },
        }
      : { minimum_chrome_version: "123" }),
  }),
});
