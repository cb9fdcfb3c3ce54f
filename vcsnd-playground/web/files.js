// The toolbar: which file is open, and how files come in and go out.

import { zipSync } from "fflate";
import amazingGrace from "../../examples/amazing_grace.vcsnd";
import effects from "../../examples/effects.vcsnd";
import routines from "../../examples/routines.vcsnd";
import tune from "../../examples/tune.vcsnd";
import { byId, complain, element, tell } from "./dom.js";
import { fileFor, lastOpened, remove, save, savedFiles } from "./library.js";
import { MAX_BYTES, fileIn, linkTo } from "./link.js";
import welcome from "./welcome.vcsnd";

/** @type {Record<string, string>} */
const EXAMPLES = {
  "welcome.vcsnd": welcome,
  "tune.vcsnd": tune,
  "amazing_grace.vcsnd": amazingGrace,
  "effects.vcsnd": effects,
  "routines.vcsnd": routines,
};
const FIRST = { name: "welcome.vcsnd", text: welcome };

/** @param {string} name */
const stem = (name) => name.replace(/\.[^.]*$/, "");

/** @type {(name: string, contents: BlobPart) => void} */
function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * An address as the command takes it, or undefined for an empty field.
 * @param {string} id
 * @param {number} most
 */
function address(id, most) {
  const text = byId(id).value.trim().replace(/^\$/, "0x");
  if (text && !(/^(0x[\da-f]+|\d+)$/i.test(text) && Number(text) <= most)) throw new Error(`${id}: expected a number from 0 to ${most}`);
  return text ? Number(text) : undefined;
}

export class Files {
  file = lastOpened() ?? fileFor(FIRST);
  isSaved = true;

  /**
   * @param {import("./editor.js").Editor} editor
   * @param {import("./compiler.js").Compiler} compiler One that no edit cancels.
   * @param {() => void} onOpen
   */
  constructor(editor, compiler, onOpen) {
    this.editor = editor;
    this.compiler = compiler;
    this.onOpen = onOpen;
    byId("examples").append(...Object.keys(EXAMPLES).map((name) => new Option(name)));
    this.listen();
  }

  get source() {
    return { name: byId("name").value || "sound.vcsnd", text: this.editor.text };
  }

  listen() {
    /** @type {(target: EventTarget, type: string, action: (event: any) => unknown) => void} */
    const on = (target, type, action) => target.addEventListener(type, (event) => void (async () => action(event))().catch(complain));
    on(byId("files"), "change", ({ target }) => this.show(savedFiles().find((file) => file.id === target.value) ?? this.file));
    on(byId("examples"), "change", ({ target }) => {
      this.show(fileFor({ name: target.value, text: EXAMPLES[target.value] }));
      target.value = "";
    });
    on(byId("name"), "change", () => (this.save(), this.onOpen()));
    on(byId("new"), "click", () => this.show(fileFor({ name: "sound.vcsnd", text: "" })));
    on(byId("delete"), "click", () => {
      if (!confirm(`Delete ${this.source.name} from this browser?`)) return;
      remove(this.file);
      this.isSaved = true;
      this.show(lastOpened() ?? fileFor(FIRST));
    });
    on(byId("open"), "click", () => byId("chooser").click());
    on(byId("chooser"), "change", ({ target }) => this.openAll([...target.files]).finally(() => (target.value = "")));
    on(window, "dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    on(window, "drop", (event) => event.dataTransfer.files.length && (event.preventDefault(), this.openAll([...event.dataTransfer.files])));
    on(window, "hashchange", () => this.followLink());
    on(window, "beforeunload", (event) => this.isSaved || event.preventDefault());
    on(byId("share"), "click", () => this.share());
    on(byId("format"), "change", ({ target }) => (byId("addresses").hidden = target.value !== "bin"));
    on(byId("download"), "click", () => this.download(byId("format").value));
  }

  mayLeave() {
    return this.isSaved || confirm("This browser could not save your changes. Leave them?");
  }

  /** @param {import("./library.js").SavedFile} file */
  show(file) {
    if (this.mayLeave()) {
      tell("");
      this.file = file;
      byId("name").value = file.name;
      this.editor.load(file.text);
      this.save();
      // An untouched file can be opened again, so there is nothing to lose yet.
      this.isSaved = true;
      this.onOpen();
    }
    this.list();
  }

  list() {
    const files = savedFiles();
    const label = (/** @type {number} */ place) => {
      const namesakes = files.slice(0, place).filter((other) => other.name === files[place].name).length;
      return files[place].name + (namesakes ? ` (${namesakes + 1})` : "");
    };
    byId("files").replaceChildren(...files.map((file, place) => new Option(label(place), file.id, false, file.id === this.file.id)));
  }

  save() {
    try {
      const { id, name } = this.file;
      this.file = save(this.file, this.source);
      this.isSaved = true;
      if (this.file.id !== id || this.file.name !== name) this.list();
    } catch {
      this.isSaved = false;
      tell("This browser cannot save the file: its storage is full or turned off. Download the source to keep it.", true);
    }
  }

  /** @param {File[]} files */
  async openAll(files) {
    for (const file of files) {
      const bytes = new Uint8Array(await file.slice(0, MAX_BYTES).arrayBuffer());
      const { text, remarks } = await this.compiler.ask("open", file.name, bytes);
      this.show(fileFor({ name: `${stem(file.name)}.vcsnd`, text: text.replace(/\r\n?/g, "\n") }));
      if (remarks.length) tell(remarks.join("\n"));
    }
  }

  async followLink() {
    const { hash, pathname, search } = location;
    // A reload must show the edits, and not the link again.
    history.replaceState(null, "", pathname + search);
    const file = await fileIn(hash);
    if (file) await this.openAll([file]);
  }

  async share() {
    const link = await linkTo(this.source);
    const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
    tell(`${isCopied ? "This link is on the clipboard" : "Copy this link"}:\n${link}`);
  }

  /** @param {string} format */
  async download(format) {
    const { name, text } = this.source;
    if (format === "source") return download(name, text);
    const addresses = format === "bin" ? [address("rom", 0xffff) ?? 0xf000, address("ram", 0xff) ?? 0x80, address("temp", 0xff)] : [0, 0];
    /** @type {{files: [string, number[]][], warnings: string}} */
    const { files, warnings } = await this.compiler.ask("download", name, text, format, ...addresses);
    tell(warnings);
    const contents = files.map(([name, bytes]) => /** @type {const} */ ([name, Uint8Array.from(bytes)]));
    if (contents.length === 1) download(...contents[0]);
    else download(`${stem(name)}-${format}.zip`, /** @type {Uint8Array<ArrayBuffer>} */ (zipSync(Object.fromEntries(contents))));
  }
}
