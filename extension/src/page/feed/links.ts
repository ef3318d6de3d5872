// Where a link leads, as far as can be told without following it.

const WRAPPED_IN = ["u", "q", "url", "uddg"];
const SHOWN_ADDRESS = /(?:[a-z\d-]+\.)+[a-z]{2,}(?:\/[\w/-]*)?/i;
const SECTION_DEPTH = 2;

/** The site and its section, which is all that a rating goes by. Nothing for a link within this site. */
export function outletOf(link: HTMLAnchorElement): string | undefined {
  const url = unwrapped(link);
  if (!url?.protocol.startsWith("http") || url.hostname === location.hostname) return undefined;
  return url.origin + url.pathname.split("/", SECTION_DEPTH + 1).join("/");
}

function unwrapped(link: HTMLAnchorElement): URL | undefined {
  const url = parsed(link.href);
  // X shortens every link, and names the site in its words.
  if (url?.hostname === "t.co") {
    const shown = `${link.textContent} ${link.ariaLabel ?? ""}`.match(SHOWN_ADDRESS);
    return shown ? parsed(`https://${shown[0]}`) : undefined;
  }
  const isOwn = url && [location.hostname, "l.facebook.com", "lm.facebook.com"].includes(url.hostname);
  const inner = isOwn ? WRAPPED_IN.map((name) => url.searchParams.get(name) ?? "").map(fromBing) : [];
  return inner.map(parsed).find(Boolean) ?? url;
}

function fromBing(value: string): string {
  if (!/^a1aHR0c[\w-]+$/.test(value) || value.length % 4 === 3) return value;
  return atob(value.slice(2).replaceAll("-", "+").replaceAll("_", "/"));
}

function parsed(address: string): URL | undefined {
  return URL.canParse(address) ? new URL(address) : undefined;
}
