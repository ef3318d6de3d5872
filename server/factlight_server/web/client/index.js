/** @import { Check, CheckRequest, CheckSummary, Document, Feedback, Group, Health, Item, Library, LibraryHit, LibraryImport, Post, PostMatch, Recheck, Ruling, RulingRequest, Setup, SetupChanges, Share, Webhook, WebhookRequest } from "./types.js" */

// Chrome ends a worker's request that stays silent for 30 s. The event stream pings every second.
const SILENCE_MS = 25_000;
const RECONNECT_MS = [500, 1000, 2000, 4000];

const MESSAGES = {
  unreachable: () => "The server does not answer.",
  foreign: (/** @type {number} */ status) => `That address answers, but not as a Factlight server (status ${status}).`,
  deleted: () => "The check was deleted.",
  refused: (/** @type {string} */ detail) => detail,
};

export class ApiError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export class Factlight {
  #messages;

  /** @param {string} server @param {string} [key] @param {typeof MESSAGES} [messages] The words of its errors. */
  constructor(server = "http://127.0.0.1:8787", key = "", messages = MESSAGES) {
    this.server = server.replace(/\/+$/, "");
    this.key = key;
    this.#messages = messages;
  }

  /** @param {CheckRequest} request @returns {Promise<Check>} */
  check(request) {
    return this.#json("POST", "/checks", request);
  }

  /** @param {string} id @returns {Promise<Check>} */
  get(id) {
    return this.#json("GET", `/checks/${encodeURIComponent(id)}`);
  }

  /** The check once it is `done` or has `failed`. @param {Check} check @returns {Promise<Check>} */
  async wait(check) {
    let last = check;
    if (check.status === "running") for await (const state of this.follow(check.id)) last = state;
    return last;
  }

  /** Null withdraws the ruling. @param {string} id @param {RulingRequest | null} ruling @returns {Promise<Check>} */
  rule(id, ruling) {
    return this.#json(ruling ? "PUT" : "DELETE", `/checks/${encodeURIComponent(id)}/ruling`, ruling ?? undefined);
  }

  /** @param {string} id @returns {Promise<Ruling[]>} */
  rulings(id) {
    return this.#json("GET", `/checks/${encodeURIComponent(id)}/rulings`);
  }

  /** @param {string} id @returns {Promise<Share>} */
  shared(id) {
    return this.#json("GET", `/checks/${encodeURIComponent(id)}/share`);
  }

  /** @param {string} id @returns {Promise<Share>} */
  share(id, own_sources = false) {
    return this.#json("PUT", `/checks/${encodeURIComponent(id)}/share`, { own_sources });
  }

  /** @param {string} id @returns {Promise<void>} */
  unshare(id) {
    return this.#json("DELETE", `/checks/${encodeURIComponent(id)}/share`);
  }

  /** @param {Record<string, string>} [selection] @returns {Promise<CheckSummary[]>} */
  checks(selection) {
    return this.#json("GET", `/checks?${new URLSearchParams(selection)}`);
  }

  /** @param {Record<string, string>} [selection] @returns {Promise<Group[]>} */
  groups(selection) {
    return this.#json("GET", `/groups?${new URLSearchParams(selection)}`);
  }

  /** @param {number} group @param {string[]} checks @returns {Promise<Group>} */
  split(group, checks) {
    return this.#json("POST", `/groups/${group}/split`, { checks });
  }

  /** @param {WebhookRequest} webhook @returns {Promise<Webhook>} */
  addWebhook(webhook) {
    return this.#json("POST", "/webhooks", webhook);
  }

  /** @returns {Promise<Webhook[]>} */
  webhooks() {
    return this.#json("GET", "/webhooks");
  }

  /** @param {string} id @returns {Promise<void>} */
  removeWebhook(id) {
    return this.#json("DELETE", `/webhooks/${encodeURIComponent(id)}`);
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

  /** With `history`, all checks of the same item. @param {string} id @returns {Promise<void>} */
  delete(id, history = false) {
    return this.#json("DELETE", `/checks/${encodeURIComponent(id)}?history=${history}`);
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

  /** @param {Post[]} posts @returns {Promise<PostMatch[]>} */
  async match(posts, signal = new AbortController().signal) {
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
  async addToLibrary(file, replace, date = "", url = "") {
    const query = new URLSearchParams({ name: file.name, replace: String(replace), date, url });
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
        if (error instanceof ApiError && error.code !== "unreachable") throw error;
      }
      if (failures >= RECONNECT_MS.length) throw this.#unreachable();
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
          if (event.startsWith("event: deleted")) throw new ApiError("not_found", this.#messages.deleted());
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
    return response.status === 204
      ? undefined
      : response.json().catch(() => Promise.reject(this.#unreachable(response)));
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
    }).catch(() => Promise.reject(this.#unreachable()));
    if (response.ok) return response;
    const problem = await response.json().catch(() => null);
    if (typeof problem?.detail !== "string") throw this.#unreachable(response);
    throw new ApiError(problem.code, this.#messages.refused(problem.detail));
  }

  /** @param {Response} [response] */
  #unreachable(response) {
    return new ApiError(
      "unreachable",
      response ? this.#messages.foreign(response.status) : this.#messages.unreachable(),
    );
  }
}

/** Text cut at a length limit may end in half a character, which is not valid JSON. @param {object} [body] */
function asJson(body) {
  return JSON.stringify(body, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
}
