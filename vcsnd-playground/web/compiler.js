// The page's side of a worker that runs the compiler.

/**
 * @typedef {[number, number]} Range
 * @typedef {{name: string, text: string}} Source
 * @typedef {{title: string, edits: {range: Range, text: string}[]}} Fix
 * @typedef {{severity: "error" | "warning", range: Range | null, message: string, details: string[], fixes: Fix[]}} Problem
 * @typedef {{name: string, isSong: boolean, loopStart: number}} SoundOutline
 * @typedef {{name: string, least: number, most: number, first: number}} Input
 * @typedef {{frameRate: number, sounds: SoundOutline[], inputs: Input[]}} Outline
 * @typedef {{highlights: [Range, string][], diagnostics: Problem[], program: Outline | null}} Checked
 * @typedef {{rom: number, ram: number, scratch: number, stack: number, cycles: number}} Totals
 * @typedef {{totals: Totals | null, problems: Problem[], charts: import("../../vcsnd-report/assets/sound.js").Program, page: string}} Measured
 */

/** What a call is rejected with when its answer is no longer wanted. */
export class Cancelled extends Error {}

export class Compiler {
  /** @type {Worker | null} */
  worker = null;
  /** @type {{resolve: (value: any) => void, reject: (error: Error) => void}[]} The worker answers in order. */
  waiting = [];

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.module = module;
  }

  /**
   * @param {string} call One of those in worker.js.
   * @param {...unknown} values
   * @returns {Promise<any>}
   */
  ask(call, ...values) {
    this.worker ??= this.start();
    this.worker.postMessage({ call, values });
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  /** Abandons the calls that are under way. WebAssembly cannot be interrupted, so their worker goes with them. */
  cancel() {
    if (this.waiting.length) this.end(new Cancelled());
  }

  start() {
    const worker = new Worker("worker.js", { type: "module" });
    worker.postMessage({ module: this.module });
    worker.addEventListener("message", ({ data }) => {
      if (worker !== this.worker) return;
      if (data.isCrash) this.end(new Error(`The compiler has crashed, which is a fault in vcsnd: ${data.error}`));
      else if ("error" in data) this.waiting.shift()?.reject(new Error(data.error));
      else this.waiting.shift()?.resolve(data.value);
    });
    worker.addEventListener("error", () => worker === this.worker && this.end(new Error("The compiler could not be started.")));
    return worker;
  }

  /** @param {Error} reason */
  end(reason) {
    this.worker?.terminate();
    this.worker = null;
    this.waiting.splice(0).forEach(({ reject }) => reject(reason));
  }
}
