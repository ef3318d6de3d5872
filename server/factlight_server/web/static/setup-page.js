import { byId } from "./dom.js";
import { mountSetup } from "./setup.js";
import { api, recovered, showError } from "./site.js";

mountSetup(byId("setup"), api, { onSetup: recovered, onError: showError });
