// Files that go into the package as they are. Mozilla refuses a changed copy of a library, and wants the licences.

import { resolve } from "node:path";

const READABILITY = "node_modules/@mozilla/readability";
const FILES = {
  "vendor/Readability.js": `${READABILITY}/Readability.js`,
  "vendor/Readability-LICENSE.md": `${READABILITY}/LICENSE.md`,
  "LICENSE.txt": "../LICENSE",
};

export function unchangedFiles(root: string) {
  return Object.entries(FILES).map(([relativeDest, source]) => ({ relativeDest, absoluteSrc: resolve(root, source) }));
}
