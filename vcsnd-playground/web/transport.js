// Which sound plays and from where: the play button, the pads, the sliders and the chart.

import { Panel } from "../../vcsnd-report/assets/panel.js";
import { clamp } from "../../vcsnd-report/assets/sound.js";
import { byId, complain, element } from "./dom.js";
import { Speaker } from "./speaker.js";

/** The keys that fire the first effects. */
const KEYS = "1234567890";

export class Transport {
  /** @type {import("./compiler.js").Source | null} The last version of the file that had no error. */
  source = null;
  /** @type {import("./compiler.js").Outline} */
  outline = { frameRate: 60, sounds: [], inputs: [] };
  /** @type {import("../../vcsnd-report/assets/sound.js").Program | null} */
  charts = null;
  /** @type {Panel | null} */
  panel = null;
  /** @type {Map<string, number>} The sliders that have been moved. */
  inputs = new Map();
  /** The frame at which the chosen sound was started, or will be. */
  from = 0;
  /** Whether the chosen sound plays. The speaker may also play only effects. */
  isRunning = false;
  /** From Play until Pause, an edit is heard again, even if the sound has ended meanwhile. */
  isListening = false;
  animation = 0;

  /** @param {import("./compiler.js").Compiler} synthesizer */
  constructor(synthesizer) {
    this.synthesizer = synthesizer;
    this.speaker = new Speaker(synthesizer, () => this.halt(this.isRunning ? 0 : this.from));
    byId("play").addEventListener("click", () => (this.isRunning ? this.pause() : this.play(this.from)));
    byId("sound").addEventListener("change", () => {
      this.showChart();
      this.seek(0);
    });
    addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof Element && event.target.closest(".cm-editor, input[type=text]");
      const pad = byId("pads").children[KEYS.indexOf(event.key)];
      if (!pad || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      pad.click();
    });
  }

  /** @returns {string} */
  get sound() {
    return byId("sound").value;
  }

  /** Forgets the last file. */
  reset() {
    this.pause();
    this.from = 0;
    this.inputs.clear();
    this.load(null, { frameRate: 60, sounds: [], inputs: [] });
    this.setCharts(null);
  }

  /**
   * @param {import("./compiler.js").Source | null} source
   * @param {import("./compiler.js").Outline} outline
   */
  load(source, outline) {
    const chosen = this.sound;
    [this.source, this.outline] = [source, outline];
    byId("play").disabled = !source;
    byId("sound").replaceChildren(...outline.sounds.map(({ name }) => new Option(name, name, false, name === chosen)));
    const pads = outline.sounds.filter((sound) => !sound.isSong).map(({ name }, place) => {
      const key = place < KEYS.length ? [element("kbd", {}, KEYS[place])] : [];
      return element("button", { onclick: () => this.fire(name) }, ...key, name);
    });
    byId("pads").replaceChildren(...pads);
    byId("inputs").replaceChildren(...outline.inputs.map((input) => this.slider(input)));
  }

  /** @param {import("./compiler.js").Input} input */
  slider({ name, least, most, first }) {
    const value = clamp(this.inputs.get(name) ?? first, least, most);
    const shown = element("output", {}, `${value}`);
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => {
      shown.textContent = target.value;
      this.inputs.set(name, target.valueAsNumber);
      this.synthesizer.ask("setInput", name, target.valueAsNumber).catch(complain);
    };
    return element("label", {}, name, element("input", { type: "range", min: least, max: most, value, oninput }), shown);
  }

  /** @param {import("../../vcsnd-report/assets/sound.js").Program | null} charts For the present outline's sounds. */
  setCharts(charts) {
    this.charts = charts;
    this.chartNames = this.outline.sounds.map((sound) => sound.name);
    this.showChart();
  }

  // The chart is the report's own, with this in place of the report's player.
  showChart() {
    const [old, program] = [this.panel, this.charts];
    const sound = program?.sounds[this.chartNames?.indexOf(this.sound) ?? -1];
    const hadFocus = old?.scroller === document.activeElement;
    old?.dispose();
    this.panel = null;
    byId("chart").replaceChildren(...(sound ? [byId("chart-parts").content.cloneNode(true)] : []));
    if (!program || !sound) return;
    this.panel = new Panel(byId("chart"), [], sound, {
      program,
      isPlaying: () => this.isRunning,
      play: async (_, frame) => void (this.isRunning || this.play(frame)),
      pause: () => this.pause(),
      seek: (_, frame) => this.seek(frame),
    });
    this.panel.scroller.setAttribute("aria-valuemax", `${sound.frames - 1}`);
    this.panel.showPlayhead(this.frame);
    this.panel.setNear(true);
    if (hadFocus) this.panel.scroller.focus();
  }

  /** Where the chosen sound is in its chart, which holds one turn of a loop. */
  get frame() {
    const frame = this.from + (this.isRunning ? Math.floor(this.speaker.seconds * this.outline.frameRate) : 0);
    if (!this.panel || frame < this.panel.sound.frames) return frame;
    const { frames, loops } = this.panel.sound;
    const start = Math.min(this.outline.sounds.find(({ name }) => name === this.sound)?.loopStart ?? 0, frames - 1);
    return loops ? start + ((frame - start) % (frames - start)) : frames - 1;
  }

  /**
   * @param {number} from
   * @param {string} sound
   */
  play(from, sound = this.sound) {
    if (!this.source || !this.outline.sounds.some(({ name }) => name === sound)) return;
    const isOther = sound !== this.sound;
    byId("sound").value = sound;
    [this.from, this.isRunning, this.isListening] = [from, true, true];
    this.speaker.start(this.source, this.inputs, sound, from).catch(complain);
    if (isOther) this.showChart();
    if (this.panel && !this.panel.isInView(from)) this.panel.centre(from);
    this.animate();
  }

  /** @param {number} frame */
  seek(frame) {
    if (this.isRunning) this.play(frame);
    else this.from = frame;
    this.animate();
  }

  pause() {
    const { frame } = this;
    this.speaker.stop();
    this.isListening = false;
    this.halt(frame);
  }

  /** @param {number} frame */
  halt(frame) {
    [this.from, this.isRunning] = [frame, false];
    this.animate();
  }

  /** @param {string} sound */
  fire(sound) {
    if (!this.speaker.isPlaying && this.source) this.speaker.start(this.source, this.inputs, "", 0).catch(complain);
    this.synthesizer.ask("fire", sound).catch(complain);
  }

  animate() {
    cancelAnimationFrame(this.animation);
    byId("play").setAttribute("aria-pressed", this.isRunning);
    this.panel?.follow(this.frame);
    if (this.isRunning) this.animation = requestAnimationFrame(() => this.animate());
  }
}
