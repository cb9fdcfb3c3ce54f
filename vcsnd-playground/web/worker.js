// Runs the compiler off the page's thread. The first message is the WebAssembly module, and each later one a call.

import { Session, alternatives, check, download, initSync, locate, measure, open } from "../generated/compiler.js";

/** @type {Session | undefined} */
let session;

/** @type {(call: (...values: any[]) => string) => (...values: any[]) => unknown} */
const parsed = (call) => (...values) => JSON.parse(call(...values));

/** @type {Record<string, (...values: any[]) => unknown>} */
const calls = {
  check: parsed(check),
  locate: parsed(locate),
  measure: parsed(measure),
  alternatives: parsed(alternatives),
  open: parsed(open),
  download: parsed(download),
  /** @type {(name: string, text: string, inputs: [string, number][], sound: string, from: number) => void} */
  start(name, text, inputs, sound, from) {
    const next = Session.new(name, text);
    session?.free();
    session = next;
    for (const [input, value] of inputs) session.set_input(input, value);
    session.play(sound, from);
  },
  fire: (sound) => session?.fire(sound),
  setInput: (input, value) => session?.set_input(input, value),
  samples: (count) => ({ samples: session?.samples(count), isIdle: session?.is_idle() }),
};

addEventListener("message", ({ data }) => {
  if (data.module) return void initSync({ module: data.module });
  try {
    postMessage({ value: calls[data.call](...data.values) });
  } catch (error) {
    // The compiler throws its own messages as strings. Anything else is a crash, which leaves its memory unusable.
    postMessage({ error: String(error), isCrash: typeof error !== "string" });
  }
});
