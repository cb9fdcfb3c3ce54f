// Starts the report: one player for the page, and a panel for each sound.

import { NEAR, Panel } from "./panel.js";
import { Player } from "./player.js";

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {import("./sound.js").Program} */
const program = JSON.parse(byId("data").textContent ?? "");
const audio = /** @type {HTMLAudioElement} */ (document.querySelector("audio"));
const player = new Player(audio, program);
const panels = program.sounds.map((sound, number) => {
  const buttons = [...document.querySelectorAll(`[data-play="${number}"]`)];
  return new Panel(byId(`sound-${number}`), buttons, sound, player);
});

// An observer reports only after the first paint, which would show empty charts.
for (const panel of panels) if (panel.section.getBoundingClientRect().top < innerHeight + NEAR) panel.setNear(true);

/** @param {boolean} isPrinting */
function setPrinting(isPrinting) {
  // The charts read their colours before the style for paper applies.
  document.documentElement.classList.toggle("printing", isPrinting);
  panels.forEach((panel) => panel.setPrinting(isPrinting));
}

addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
