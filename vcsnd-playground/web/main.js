// Starts the playground, and takes each edit through the compiler: first the check, then the sound, then the costs.

import { Compiler } from "./compiler.js";
import { byId, complain, tell } from "./dom.js";
import { Editor } from "./editor.js";
import { Files } from "./files.js";
import { markStale, showAlternatives, showProblems, showReport, showTotals } from "./results.js";
import { Transport } from "./transport.js";

/** How long typing must pause before a check, in milliseconds. */
const PAUSE = 200;

async function loadCompiler() {
  const response = await fetch("compiler.wasm");
  if (!response.ok) throw new Error(`The compiler could not be loaded: ${response.status} ${response.statusText}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** @param {WebAssembly.Module} module */
async function start(module) {
  // Each has a worker of its own, so that a slow build holds up neither the errors nor the sound.
  const [checker, builder, synthesizer, converter] = [0, 1, 2, 3].map(() => new Compiler(module));
  const transport = new Transport(synthesizer);
  const editor = new Editor(byId("editor"), onEdit, () => playAtCursor(0).catch(complain));
  const files = new Files(editor, converter, onOpen);
  let timer = 0;

  /** Answers about an earlier text have the wrong places, so they are never delivered. */
  function outdate() {
    clearTimeout(timer);
    checker.cancel();
    builder.cancel();
    markStale(true);
  }

  function onEdit() {
    outdate();
    files.save();
    timer = setTimeout(() => compile().catch(complain), PAUSE);
  }

  function onOpen() {
    outdate();
    transport.reset();
    showTotals(null);
    showReport("");
    compile().catch(complain);
  }

  async function compile() {
    const { source } = files;
    /** @type {import("./compiler.js").Checked} */
    const { highlights, diagnostics, program } = await checker.ask("check", source.name, source.text);
    editor.color(highlights);
    showProblems(diagnostics, editor);
    if (!program) return;
    transport.load(source, program);
    if (transport.isListening) await playAtCursor(transport.from);

    /** @type {import("./compiler.js").Measured} */
    const { totals, problems, charts, page } = await builder.ask("measure", source.name, source.text);
    showTotals(totals);
    markStale(false);
    showProblems([...problems, ...diagnostics], editor);
    transport.setCharts(charts);
    showReport(page);
    showAlternatives(await builder.ask("alternatives", source.name, source.text));
  }

  /** @param {number} otherwise Where to start the chosen sound if the cursor is not among notes. */
  async function playAtCursor(otherwise) {
    const { name, text } = files.source;
    /** @type {{sound: string, frame: number | null} | null} */
    const found = await checker.ask("locate", name, text, editor.cursor, transport.sound);
    const sound = found?.sound ?? transport.sound;
    transport.play(found?.frame ?? (sound === transport.sound ? otherwise : 0), sound);
  }

  byId("message-close").addEventListener("click", () => tell(""));
  files.show(files.file);
  await files.followLink();
}

loadCompiler().then(start).catch(complain);
