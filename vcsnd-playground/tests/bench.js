// node tests/bench.js COMMAND FILE...
// The processor time of the playground's compiler under Node.js, which has Chromium's engine, beside the command's.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { check, download, initSync, open } from "../generated/compiler.js";

const ROUNDS = 5;
const [command, ...files] = process.argv.slice(2);
initSync({ module: readFileSync(new URL("../generated/compiler_bg.wasm", import.meta.url)) });

/** @param {() => number} milliseconds */
const best = (milliseconds) => `${Math.min(...Array.from({ length: ROUNDS }, milliseconds)).toFixed(0)} ms`;

/** @type {(work: () => unknown) => () => number} */
const inPage = (work) => () => {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
};

/** @type {(input: string, ...words: string[]) => () => number} */
const inCommand = (input, ...words) => () => {
  const script = 'TIMEFORMAT="%U %S"; { time "$@" >/dev/null 2>&1; } 2>&1';
  const seconds = execFileSync("bash", ["-c", script, "bash", command, ...words], { input, encoding: "utf8" });
  return seconds.split(" ").reduce((sum, part) => sum + 1000 * Number(part), 0);
};

for (const file of files) {
  const { text } = JSON.parse(open(basename(file), readFileSync(file)));
  console.log(basename(file), {
    check: { page: best(inPage(() => check("song.vcsnd", text))), command: best(inCommand(text, "check", "-")) },
    cartridge: { page: best(inPage(() => download("song.vcsnd", text, "cartridge", 0, 0))), command: best(inCommand(text, "build", "-", "-o", "-")) },
  });
}
