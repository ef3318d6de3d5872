// Signs that a page is about its reader. A wrong "yes" costs a click, and a wrong "no" their privacy.

import { type Article, wordsOf } from "../article";

const PAYMENT_DETAILS = [
  /[•*x●·]{3,}[ -]?\d{4}\b/i,
  /\b(card|visa|mastercard|amex|account)\b[^.]{0,30}\b(ending|ends)( in| with)?:? \d{4}\b/i,
  /\blast (4|four) digits\b[^.]{0,20}\d{4}\b/i,
  /\b[3-6]\d{3}([ -]?)\d{4}\1\d{4}\1\d{4}\b(?<![/\w-]{20})/,
  /\b[A-Z]{2}\d{2}( ?[A-Z\d]{4}){3,7}\b/,
];
const ACCOUNT_WORDS =
  "(my-?)?(accounts?|profile|settings|preferences|dashboard|orders?|billing|payments?|invoices?|subscriptions?|" +
  "checkout|basket|cart|inbox|messages|mail|admin|login|sign-?in|konto|compte|cuenta)";
const ACCOUNT_ADDRESS = new RegExp(`(^|[/#])${ACCOUNT_WORDS}([/.]|$)`, "i");
const PERSONAL_FIELDS =
  "[type='password'], [autocomplete^='cc-'], [autocomplete*='address'], [autocomplete='postal-code'], [autocomplete='bday']";
const TYPED_FIELDS =
  "input:not([type], [readonly]), input:is([type='text'], [type='email'], [type='tel']):not([readonly])";
const MIN_FILLED_FIELDS = 2;
const MIN_LABELLED_VALUES = 3;
const GREETING = /^(hi|hello|dear|welcome back|thank you|thanks|good (morning|afternoon|evening))\b/i;
// A plain "you" is no sign: hoaxes are full of it.
const READERS_THINGS =
  /\byour (\w+ )?(account|order|subscription|membership|plan|card|payment|delivery|address|password|profile|booking|balance|details|bill|invoice)s?\b/i;
const POSTCODE = /\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]{2} \d{5}\b|\d,?\s+\d{5} \p{Lu}/u;
const STREET =
  /\b\d{1,5} (\p{Lu}\p{L}+ ){1,2}(Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Row|Close|Court|Way|Place|Terrace)\b/u;
const EMAIL = /\w@[\w-]+\.[a-z]/i;
const LONG_WORDS = 250;

export function isLong({ text }: Article): boolean {
  return wordsOf(text).length >= LONG_WORDS;
}

export function showsPaymentDetails(text: string): boolean {
  return PAYMENT_DETAILS.some((pattern) => pattern.test(text));
}

/** A page that declares itself an article may be a short one, so there no single sign is enough. */
export function isAccountPage(article: Article, isDeclared: boolean): boolean {
  const isShort = !isLong(article);
  const hasFields = shownInContent(PERSONAL_FIELDS).length > 0;
  const isUnlisted = document.querySelector("meta[name='robots' i][content*='noindex' i]") !== null;
  const isAtAccount = ACCOUNT_ADDRESS.test(location.host + location.pathname + location.hash);
  const signs = [hasFields, isUnlisted, isAtAccount, isAboutReader(article), isShort && hasLabelledValues()];
  if (signs.filter(Boolean).length >= 2 || holdsReadersEntries()) return true;
  return isShort && (isAtAccount || (hasFields && !isDeclared) || (isUnlisted && isDeclared));
}

function shownInContent(selector: string): Element[] {
  const isContent = (element: Element) => !element.closest("header, nav, aside, footer, dialog");
  return [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility() && isContent(one));
}

/** A form that comes filled in, as one for settings does. */
function holdsReadersEntries(): boolean {
  const fields = shownInContent(TYPED_FIELDS) as HTMLInputElement[];
  return fields.filter(({ defaultValue }) => defaultValue.trim()).length >= MIN_FILLED_FIELDS;
}

/** Such as "Name: …" and "Plan: …", as a list or as a table of two columns. */
function hasLabelledValues(): boolean {
  return shownInContent("dd, tr > :nth-child(2):last-child").length >= MIN_LABELLED_VALUES;
}

export function isAboutReader(article: Article): boolean {
  const { title, text } = article;
  const words = `${title}\n${text}`;
  if (POSTCODE.test(text) || (STREET.test(text) && /\byour?\b/i.test(words))) return true;
  return !isLong(article) && (GREETING.test(title) || EMAIL.test(text) || READERS_THINGS.test(words));
}
