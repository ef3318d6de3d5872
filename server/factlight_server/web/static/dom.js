// Building elements. Text is only ever added as text nodes, so no markup in a page, a source or a reply can run.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
}

/** @param {ParentNode} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

/** A link for http(s) addresses, and plain text for any other. @param {string} url @param {string} text */
export function link(url, text) {
  if (!/^https?:\/\//i.test(url)) return h("span", { class: "unlinked" }, text);
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);
}

/** @param {string} label @param {() => unknown} act @param {Record<string, string>} attributes */
export function button(label, act, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", act);
  return element;
}

/** A double click counts as one. @param {string} label @param {() => unknown} act @param {Record<string, string>} attributes */
export function requestButton(label, act, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  const once = oneAtATime(act);
  // The second click may come after the first has been answered.
  element.addEventListener("click", (event) => event.detail < 2 && once());
  return element;
}

/**
 * Ignores a call while the last one's promise is open.
 * @template {unknown[]} Values
 * @param {(...values: Values) => unknown} act
 * @returns {(...values: Values) => Promise<void>}
 */
function oneAtATime(act) {
  let isBusy = false;
  return async (...values) => {
    if (isBusy) return;
    isBusy = true;
    try {
      await act(...values);
    } finally {
      isBusy = false;
    }
  };
}

/** @param {HTMLFormElement} form @param {(fields: FormData) => unknown} act */
export function onSubmit(form, act) {
  const once = oneAtATime(act);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    once(new FormData(form));
  });
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Redraws a part only when its data has changed, so that live updates keep focus, selection and open sections.
 * @template Data
 * @param {HTMLElement} element
 * @param {(data: Data) => Child[]} draw
 * @returns {(data: Data) => void}
 */
export function slot(element, draw) {
  /** @type {string | null} */
  let shown = null;
  return (data) => {
    if (JSON.stringify(data) === shown) return;
    shown = JSON.stringify(data);
    fill(element, ...draw(data));
  };
}
