// A front page is many short runs of text, each with a link or heading of its own. An article has one long run.

import { BLOCKS, wordsOf } from "../article";

const FURNITURE = "nav, aside, footer, script, style, [role='navigation'], [role='complementary']";
const MIN_TITLE_WORDS = 4;
const MIN_PROSE_WORDS = 8;
const MIN_TEASERS = 3;
// A section's introduction is shorter than the first, and a teaser than the second.
const STORY_WORDS_UNDER_HEADLINE = 60;
const STORY_WORDS_ELSEWHERE = 150;

type Piece = { words: number; isLink: boolean };
type Line = { block: Element; pieces: Piece[] };
type Run = { words: number; isUnderHeadline: boolean; hasLinkedTitle: boolean };

export function isListing(headline: HTMLElement | undefined): boolean {
  const runs = runsOf(linesOfPage(), headline);
  const lead = runs.find(({ isUnderHeadline }) => isUnderHeadline)?.words ?? 0;
  const long = runs.filter(({ words }) => words >= STORY_WORDS_ELSEWHERE);
  if (lead >= STORY_WORDS_UNDER_HEADLINE) return false;
  // A blog's front page may hold its posts whole.
  return long.length ? long.length > 1 && long.every((run) => run.hasLinkedTitle) : runs.length >= MIN_TEASERS;
}

function runsOf(lines: Line[], headline: HTMLElement | undefined): Run[] {
  const runs: Run[] = [];
  const start = (isUnderHeadline = false, hasLinkedTitle = false) =>
    runs.push({ words: 0, isUnderHeadline, hasLinkedTitle });
  start();
  for (const { block, pieces } of lines) {
    const [first, last] = [pieces[0] as Piece, pieces.at(-1) as Piece];
    const isHeading = Boolean(block.closest("h1, h2, h3, h4, h5, h6, dt"));
    if (first.isLink && (isHeading || first.words >= MIN_TITLE_WORDS)) start(false, isHeading);
    else if (isHeading) start(Boolean(headline?.contains(block)));
    const words = pieces.reduce((sum, piece) => sum + (piece.isLink ? 0 : piece.words), 0);
    const run = runs.at(-1) as Run;
    if (!isHeading && words >= MIN_PROSE_WORDS) run.words += words;
    // Such as "Read more". Before any prose, it is a byline or a button.
    if (last.isLink && run.words) start();
  }
  return runs.filter(({ words }) => words);
}

function linesOfPage(): Line[] {
  const lines: Line[] = [];
  let line: Line | undefined;
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    node instanceof Element && node.matches(FURNITURE) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
  );
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.nodeName === "BR") line = undefined;
    const parent = node.parentElement;
    if (!(node instanceof Text && node.data.trim() && parent?.checkVisibility())) continue;
    const block = parent.closest(`${BLOCKS}, td, article`) ?? document.body;
    if (line?.block !== block) {
      line = { block, pieces: [] };
      lines.push(line);
    }
    const link = parent.closest<HTMLAnchorElement>("a[href]");
    const leadsAway = Boolean(link && link.pathname + link.search !== location.pathname + location.search);
    line.pieces.push({ words: wordsOf(node.data).length, isLink: leadsAway });
  }
  return lines;
}
