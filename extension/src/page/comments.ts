/** Readers' comments often load late, and must not turn the page into another one. */
export const COMMENTS =
  "#comments, .comments, #disqus_thread, [class*='comment-list'], [class*='comments-section'], .comments-area, " +
  "[itemtype$='/Comment'], ytd-comments";
