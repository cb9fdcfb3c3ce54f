// The text editor. Its colours and its errors come from the compiler, so it needs no grammar of its own.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const setColors = StateEffect.define();

// Until the compiler answers, the old colours move with their text.
const colors = StateField.define({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(setColors))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  /**
   * @param {HTMLElement} parent
   * @param {() => void} onEdit
   * @param {() => void} onPlay
   */
  constructor(parent, onEdit, onPlay) {
    const play = { key: "Mod-Enter", run: () => (onPlay(), true) };
    // Tab is left to the browser, so that the keyboard can leave the editor.
    this.extensions = [
      lintGutter(),
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSelectionMatches(),
      history(),
      colors,
      keymap.of([play, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Source" }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit()),
      // A dropped file is for the page to import, and not for the editor to insert.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ];
    this.view = new EditorView({ parent });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  get cursor() {
    return this.view.state.selection.main.head;
  }

  /** @param {string} text Another file's, with a history of its own. */
  load(text) {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
  }

  /** @param {number} offset */
  lineAt(offset) {
    return this.view.state.doc.lineAt(offset).number;
  }

  /** @param {import("./compiler.js").Range} range */
  select([anchor, head]) {
    if (head <= this.view.state.doc.length) this.view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
    this.view.focus();
  }

  /** @param {[import("./compiler.js").Range, string][]} highlights */
  color(highlights) {
    const marks = highlights.map(([[from, to], kind]) => Decoration.mark({ class: `code-${kind}` }).range(from, to));
    this.view.dispatch({ effects: setColors.of(Decoration.set(marks)) });
  }

  /** @param {import("./compiler.js").Problem[]} problems */
  underline(problems) {
    const { doc } = this.view.state;
    /** @param {import("./compiler.js").Fix} fix */
    const action = ({ title, edits }) => ({
      name: title,
      // Its range is only right for the text that it was made for.
      apply: () => this.view.state.doc === doc && this.view.dispatch({ changes: edits.map(({ range: [from, to], text }) => ({ from, to, insert: text })) }),
    });
    const diagnostics = problems.flatMap(({ severity, range, message, details, fixes }) =>
      range ? [{ severity, from: range[0], to: range[1], message: [message, ...details].join("\n"), actions: fixes.map(action) }] : [],
    );
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }
}
