// What the compiler has found: the costs, the problems and the report.

import { byId, element } from "./dom.js";

/** @typedef {import("./compiler.js").Totals} Totals */

/** @param {Totals} totals */
const borrowed = ({ scratch, stack }) => (scratch + stack ? ` + ${scratch + stack} in a call` : "");

/** @param {boolean} isStale Whether the figures are those of an earlier version. */
export function markStale(isStale) {
  byId("costs").setAttribute("aria-busy", isStale);
}

/** @param {Totals | null} totals */
export function showTotals(totals) {
  byId("total-rom").textContent = totals ? `${totals.rom} bytes` : "–";
  byId("total-ram").textContent = totals ? `${totals.ram} bytes${borrowed(totals)}` : "–";
  byId("total-cycles").textContent = totals ? `${totals.cycles} cycles` : "–";
  showAlternatives([]);
}

/** @param {(Totals & {optimize: string})[]} others */
export function showAlternatives(others) {
  const items = others.map((other) =>
    element("li", {}, element("code", {}, `optimize ${other.optimize}`), ` ${other.rom} ROM, ${other.ram} RAM${borrowed(other)}, ${other.cycles} cycles`),
  );
  byId("alternatives").replaceChildren(...items);
}

/**
 * @param {import("./compiler.js").Problem[]} problems
 * @param {import("./editor.js").Editor} editor
 */
export function showProblems(problems, editor) {
  editor.underline(problems);
  const items = problems.map(({ severity, range, message, details }) => {
    const place = range ? [element("button", { onclick: () => editor.select(range) }, `line ${editor.lineAt(range[0])}`)] : [];
    return element("li", { className: severity }, ...place, element("b", {}, message), element("pre", {}, details.join("\n")));
  });
  byId("problems").replaceChildren(...items);
}

let page = "";
let shownPage = "";

/**
 * The frame is loaded only while its tab is open, since a long report takes a moment to lay out.
 * @param {string} latest
 */
export function showReport(latest = page) {
  page = latest;
  const frame = byId("report");
  if (byId("report-tab").getAttribute("aria-pressed") !== "true" || page === shownPage) return;
  URL.revokeObjectURL(frame.src);
  // A new element, since a change of address would add to the browser's history.
  const src = URL.createObjectURL(new Blob([(shownPage = page)], { type: "text/html" }));
  frame.replaceWith(Object.assign(frame.cloneNode(), { src }));
}

for (const id of ["edit-tab", "report-tab"]) {
  byId(id).addEventListener("click", () => {
    for (const tab of [byId("edit-tab"), byId("report-tab")]) {
      tab.setAttribute("aria-pressed", tab.id === id);
      byId(tab.getAttribute("aria-controls")).hidden = tab.id !== id;
    }
    showReport();
  });
}
