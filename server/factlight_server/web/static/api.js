import { forReaders } from "./notices.js";
import { t } from "./strings.js";

/** @import { Check, CheckRequest, CheckSummary, Document, Feedback, Health, Item, Library, LibraryHit, LibraryImport, Post, PostMatch, Recheck, Setup, SetupChanges } from "./types.js" */

// Chrome ends a worker's request that stays silent for 30 s. The event stream pings every second.
const SILENCE_MS = 25_000;
const RECONNECT_MS = [500, 1000, 2000, 4000];

export class ApiError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Anything without one of the server's codes is a failure to reach it. @param {unknown} error */
export function asApiError(error) {
  const { code, message } = Object(error);
  return typeof code === "string" ? new ApiError(code, message) : new ApiError("unreachable", t("error.unreachable"));
}

export class Api {
  /** @param {string} server @param {string} key */
  constructor(server, key) {
    this.server = server;
    this.key = key;
  }

  /** @param {CheckRequest} request @returns {Promise<Check>} */
  check(request) {
    return this.#json("POST", "/checks", request);
  }

  /** @param {string} id @param {Recheck} changes @returns {Promise<Check>} */
  recheck(id, changes) {
    return this.#json("POST", `/checks/${encodeURIComponent(id)}/recheck`, changes);
  }

  /** @param {string} id @param {Feedback} feedback @returns {Promise<void>} */
  feedback(id, feedback) {
    return this.#json("POST", `/checks/${encodeURIComponent(id)}/feedback`, feedback);
  }

  /** The checks of the same item, the newest first. @param {string} id @returns {Promise<CheckSummary[]>} */
  history(id) {
    return this.#json("GET", `/checks/${encodeURIComponent(id)}/history`);
  }

  /** With its whole history. @param {string} id @returns {Promise<void>} */
  delete(id) {
    return this.#json("DELETE", `/checks/${encodeURIComponent(id)}?history=true`);
  }

  /** No time limit, since a file may be large. @param {Blob} file @returns {Promise<string>} its id */
  async upload(file) {
    return (await (await this.#send("POST", "/videos", null, file)).json()).id;
  }

  /** A file's words, as a check's `evidence` takes them. @param {File} file @returns {Promise<Document[]>} */
  async documentsIn(file) {
    return (await this.#send("POST", `/documents?${new URLSearchParams({ name: file.name })}`, null, file)).json();
  }

  /** The uploaded video of a check. @param {string} id */
  async video(id) {
    return (await this.#send("GET", `/checks/${encodeURIComponent(id)}/video`, null)).blob();
  }

  /** @param {Record<string, string>} selection @returns {Promise<Item[]>} */
  items(selection) {
    return this.#json("GET", `/items?${new URLSearchParams(selection)}`);
  }

  /** @param {Post[]} posts @param {AbortSignal} signal @returns {Promise<PostMatch[]>} */
  async match(posts, signal) {
    const either = AbortSignal.any([signal, AbortSignal.timeout(SILENCE_MS)]);
    return (await this.#send("POST", "/matches", either, { posts })).json();
  }

  /** @returns {Promise<Setup>} */
  setup() {
    return this.#json("GET", "/setup");
  }

  /** @param {SetupChanges} changes @returns {Promise<Setup>} */
  changeSetup(changes) {
    return this.#json("PUT", "/setup", changes);
  }

  /** @param {string} digest @returns {Promise<void>} */
  pair(digest) {
    return this.#json("POST", "/pairings", { digest });
  }

  /** @returns {Promise<CheckRequest[]>} */
  examples() {
    return this.#json("GET", "/examples");
  }

  /** @returns {Promise<Health>} */
  health() {
    return this.#json("GET", "/health");
  }

  /** @returns {Promise<Library>} */
  library() {
    return this.#json("GET", "/library");
  }

  /** @param {string} q @returns {Promise<LibraryHit[]>} */
  searchLibrary(q) {
    return this.#json("GET", `/library/search?${new URLSearchParams({ q })}`);
  }

  /** No time limit, since indexing may take minutes. @param {File} file @param {boolean} replace @returns {Promise<LibraryImport>} */
  async addToLibrary(file, replace) {
    const query = new URLSearchParams({ name: file.name, replace: String(replace) });
    return (await this.#send("POST", `/library/files?${query}`, null, file)).json();
  }

  /** @param {number} id */
  async removeFromLibrary(id) {
    await this.#send("DELETE", `/library/files/${id}`, null);
  }

  /** @param {string} language @param {string} size @returns {Promise<Library>} */
  fetchWikipedia(language, size) {
    return this.#json("POST", `/library/wikipedia?${new URLSearchParams({ language, size })}`);
  }

  /** @param {string} [url] Another feed than the default. @returns {Promise<Library>} */
  updateLibrary(url) {
    return this.#json("POST", `/library/update${url ? `?${new URLSearchParams({ url })}` : ""}`);
  }

  /** Each state of a check until it finishes, across short outages. @param {string} id */
  async *follow(id) {
    for (let failures = 0; ; failures++) {
      try {
        for await (const check of this.#events(id)) {
          failures = 0;
          yield check;
          if (check.status !== "running") return;
        }
      } catch (error) {
        if (asApiError(error).code !== "unreachable") throw error;
      }
      if (failures >= RECONNECT_MS.length) throw asApiError(null);
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS[failures]));
    }
  }

  /** Read with fetch, since EventSource cannot send the key. @param {string} id @returns {AsyncGenerator<Check>} */
  async *#events(id) {
    const stop = new AbortController();
    let silence = setTimeout(() => stop.abort(), SILENCE_MS);
    try {
      const response = await this.#send("GET", `/checks/${encodeURIComponent(id)}/events`, stop.signal);
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      let pending = "";
      for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
        clearTimeout(silence);
        silence = setTimeout(() => stop.abort(), SILENCE_MS);
        const events = (pending + chunk.value).split(/\r?\n\r?\n/);
        pending = events.pop() ?? "";
        for (const event of events) {
          if (event.startsWith("event: deleted")) throw new ApiError("not_found", t("error.deleted"));
          if (event.startsWith("event: check")) yield JSON.parse(event.slice(event.indexOf("{")));
        }
      }
    } finally {
      clearTimeout(silence);
      stop.abort();
    }
  }

  /** @param {string} method @param {string} path @param {object} [body] */
  async #json(method, path, body) {
    const response = await this.#send(method, path, AbortSignal.timeout(SILENCE_MS), body);
    return response.status === 204 ? undefined : response.json().catch(() => Promise.reject(foreign(response)));
  }

  /** @param {string} method @param {string} path @param {AbortSignal | null} signal @param {object} [body] */
  async #send(method, path, signal, body) {
    const response = await fetch(`${this.server}/v1${path}`, {
      method,
      signal,
      // After Back, the browser would answer from its cache with a check that has been deleted.
      cache: "no-store",
      headers: {
        "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json",
        ...(this.key && { Authorization: `Bearer ${this.key}` }),
      },
      body: body instanceof Blob ? body : asJson(body),
    }).catch((error) => Promise.reject(asApiError(error)));
    if (response.ok) return response;
    const problem = await response.json().catch(() => null);
    if (typeof problem?.detail !== "string") throw foreign(response);
    throw new ApiError(problem.code, forReaders(problem.detail));
  }
}

/** Text cut at a length limit may end in half a character, which is not valid JSON. @param {object} [body] */
function asJson(body) {
  return JSON.stringify(body, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
}

/** @param {Response} response */
function foreign(response) {
  return new ApiError("unreachable", t("error.foreign", { status: response.status }));
}
