// What differs between video sites.

export type VideoSite = {
  /** Selects the candidates for the page's player. */
  players: string;
  title: (video: HTMLVideoElement) => string;
  comments?: string;
  /** Captions that the site draws itself, and a transcript that the reader has opened. */
  shownCaptions?: string;
  transcript?: { line: string; words: string };
  showsAd: (video: HTMLVideoElement) => boolean;
  /** The page is there for its video, whatever text it also has. */
  isForVideo: () => boolean;
  /** It shows one video at a time, and keeps the others loaded out of view. */
  isFeed?: boolean;
  /** The video's name in the address. With one, a new source in the player is an ad or another quality. */
  nameInAddress?: () => string;
  /** False while the page still shows the last video's title. */
  isSettled?: () => boolean;
};

export function textsOf(selector: string | undefined, within: ParentNode = document): string[] {
  if (!selector) return [];
  return [...within.querySelectorAll<HTMLElement>(selector)]
    .filter((element) => element.checkVisibility() && !element.isContentEditable)
    .map((element) => element.innerText.replace(/\s+/g, " ").trim())
    .filter(Boolean);
}
