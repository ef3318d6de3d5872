import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Moment } from "../src/messages";
import { asFields, sampleLive } from "../src/sampling";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function sampled(playsFor: number, take = async () => "picture") {
  let seconds = 0;
  const frames = sampleLive(async () => ({ seconds: ++seconds, playing: seconds < playsFor }) as Moment, take);
  await vi.runAllTimersAsync();
  return (await frames).map((frame) => frame.seconds);
}

test("a playing video gives eight frames, and one that pauses gives those so far", async () => {
  expect(await sampled(100)).toHaveLength(8);
  expect(await sampled(3)).toEqual([1, 2, 3]);
});

test("a picture that cannot be taken ends the sampling", async () => {
  expect(await sampled(100, () => Promise.reject(new Error("protected")))).toEqual([]);
});

test("a picture that never comes ends the sampling with the frames so far", async () => {
  let taken = 0;
  expect(await sampled(100, () => (++taken < 3 ? Promise.resolve("picture") : new Promise(() => {})))).toEqual([1, 2]);
});

test("frames are sent in the order of their times", () => {
  const frames = [10, 2].map((seconds) => ({ seconds, picture: `at ${seconds}` }));
  expect(asFields(frames)).toEqual({ frames: ["at 2", "at 10"], frame_times: [2, 10] });
});
