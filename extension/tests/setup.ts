import { fakeBrowser } from "wxt/testing/fake-browser";

fakeBrowser.i18n.getUILanguage = () => "en";
