import { expect, test } from "vitest";
import { compareArticles, identifyArticle, isSamePlace } from "../src/identity";

test.each([
  ["/story?utm_source=mail&ref=7", "/story", true],
  ["/story?utm_source=mail", "/story/?utm_source=feed#part-2", true],
  ["/watch?v=one&t=4", "/watch?v=one", true],
  ["/watch?v=one", "/watch?v=two", false],
  ["/#/story/1", "/#/story/2", false],
  ["/story", "/other", false],
  ["/story", "//gazette.example/story", false],
])("%s and %s are one place: %s", (one, other, expected) => {
  const [a, b] = [one, other].map((path) => new URL(path, "https://courier.example").href) as [string, string];
  expect([isSamePlace(a, b), isSamePlace(b, a)]).toEqual([expected, expected]);
});

const STORY = { title: "Fares rise", text: "A return costs 12 euros.\n\nUpdated 1 minute ago" };

test.each([
  [{ text: "A return costs 12 euros.\n\nAdvertisement\n\nUpdated 5 minutes ago" }, "same"],
  [{ text: "A return costs 21 euros." }, "edited"],
  [{ text: "A return costs 12 euros.\n\nChildren go free." }, "edited"],
  [{ title: "Fares fall" }, "edited"],
  [{ title: "Choir wins", text: "Forty pupils sang." }, "absent"],
])("with %j the article is %s", (changes, standing) => {
  expect(compareArticles(identifyArticle(STORY), identifyArticle({ ...STORY, ...changes }))).toBe(standing);
});
