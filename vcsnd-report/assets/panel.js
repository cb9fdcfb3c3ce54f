// Makes one sound's section work: its chart scrolls and zooms, and the pointer and the keys move its playhead.

import { Chart, GUTTER } from "./chart.js";
import { clamp, clock, notesAt, signed, unpack } from "./sound.js";
import { registers } from "./tia.js";

/**
 * @typedef {import("./sound.js").Note} Note
 * @typedef {Pick<import("./player.js").Player, "program" | "isPlaying" | "play" | "pause" | "seek">} Playback
 */

// In pixels to a frame.
const GREATEST_ZOOM = 72;
// How many pixels outside the window a chart is still drawn.
export const NEAR = 600;
// On paper, a chart is drawn this wide and then scaled.
const PRINTED_WIDTH = 900;

/**
 * A zoom at which three notes in four have room for a label.
 * @param {Note[]} notes
 */
function readableZoom(notes) {
  const rooms = notes.map((note) => note.room).sort((one, other) => one - other);
  return clamp(32 / (rooms[rooms.length >> 2] ?? Infinity), 0.5, 6);
}

/** @type {(tag: string, properties: object) => HTMLElement} */
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

/**
 * Gives `className` to the source of these notes, and takes it from `before`.
 * @param {Note[]} notes
 * @param {string} className
 * @param {HTMLElement[]} before
 */
function markRows(notes, className, before) {
  before.forEach((row) => row.classList.remove(className));
  const rows = notes.flatMap((note) => document.getElementById(note.line ?? "") ?? []);
  rows.forEach((row) => row.classList.add(className));
  return rows;
}

export class Panel {
  /** @type {number | null} */
  playhead = null;
  /** @type {Note | null} */
  pinned = null;
  /** @type {HTMLElement[]} */
  soundingRows = [];
  /** @type {HTMLElement[]} */
  pinnedRows = [];
  isNear = false;
  wasSeen = false;
  isPrinting = false;
  lifetime = new AbortController();

  /**
   * @param {HTMLElement} section
   * @param {Element[]} buttons Those that play it, anywhere on the page.
   * @param {import("./sound.js").PackedSound} sound
   * @param {Playback} player
   */
  constructor(section, buttons, sound, player) {
    this.section = section;
    this.buttons = buttons;
    this.player = player;
    this.sound = unpack(sound);
    this.zoom = readableZoom(this.sound.notes);
    this.chart = new Chart(this.sound, player.program);
    this.scroller = this.part("scroller");
    this.roll = /** @type {HTMLCanvasElement} */ (this.part("roll"));
    this.overview = /** @type {HTMLCanvasElement} */ (this.part("overview"));
    this.part("track").style.height = `${this.chart.height}px`;
    this.listen();
  }

  /** @param {string} className */
  part(className) {
    return /** @type {HTMLElement} */ (this.section.querySelector(`.${className}`));
  }

  listen() {
    this.buttons.forEach((button) => button.addEventListener("click", () => this.toggle()));
    this.part("zoom-in").addEventListener("click", () => this.zoomBy(2));
    this.part("zoom-out").addEventListener("click", () => this.zoomBy(1 / 2));
    this.part("worst").addEventListener("click", () => this.goTo(this.sound.worstFrame ?? 0));
    for (const button of this.section.querySelectorAll("[data-frame]")) {
      const [frame, channel] = ["data-frame", "data-channel"].map((name) => Number(button.getAttribute(name)));
      button.addEventListener("click", () => {
        this.pin(notesAt(this.sound, frame).find((note) => note.channel === channel));
        this.goTo(frame);
      });
    }
    this.roll.addEventListener("click", (event) => {
      const frame = this.frameAt(event.offsetX);
      this.pin(this.chart.nearest(notesAt(this.sound, frame), event.offsetY));
      this.seek(frame);
      this.play();
    });
    this.roll.addEventListener("pointermove", (event) => this.describe(this.frameAt(event.offsetX)));
    /** @param {PointerEvent} event */
    const drag = (event) => event.buttons && this.centre((event.offsetX / this.overview.clientWidth) * this.sound.frames);
    this.overview.addEventListener("pointerdown", drag);
    this.overview.addEventListener("pointermove", drag);
    this.scroller.addEventListener("keydown", (event) => this.press(event));
    this.scroller.addEventListener("scroll", () => this.draw());
    const size = new ResizeObserver(() => this.draw());
    size.observe(this.scroller);
    const { signal } = this.lifetime;
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw(), { signal });
    const sight = new IntersectionObserver((entries) => this.setNear(entries[entries.length - 1].isIntersecting), { rootMargin: `${NEAR}px` });
    sight.observe(this.section);
    signal.addEventListener("abort", () => [size, sight].forEach((observer) => observer.disconnect()));
  }

  /** For a page that replaces its charts. */
  dispose() {
    this.lifetime.abort();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const frame = Math.floor(this.playhead ?? 0);
    const second = Math.round(this.player.program.frameRate);
    // A step of one frame would go unnoticed while it plays.
    const step = event.shiftKey || this.player.isPlaying(this) ? second : 1;
    const notes = notesAt(this.sound, frame);
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => this.goTo(frame - step),
      ArrowRight: () => this.goTo(frame + step),
      PageUp: () => this.goTo(frame - 10 * second),
      PageDown: () => this.goTo(frame + 10 * second),
      Home: () => this.goTo(0),
      End: () => this.goTo(this.sound.frames),
      " ": () => this.toggle(),
      Enter: () => this.pin(notes[notes.findIndex((note) => note === this.pinned) + 1]),
      Escape: () => this.pin(undefined),
    };
    if (!(event.key in actions) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  /** @param {boolean} isNear */
  setNear(isNear) {
    this.isNear = isNear;
    if (isNear) this.draw();
    else if (!this.isPrinting) this.roll.width = 0;
    if (isNear && !this.wasSeen) this.centre(this.playhead ?? this.sound.worstFrame ?? 0);
    this.wasSeen ||= isNear;
  }

  /**
   * Paper shows every chart whole, however far it is from the window.
   * @param {boolean} isPrinting
   */
  setPrinting(isPrinting) {
    this.isPrinting = isPrinting;
    if (!isPrinting) return this.setNear(this.isNear);
    const zoom = Math.min((PRINTED_WIDTH - GUTTER) / this.sound.frames, GREATEST_ZOOM);
    this.chart.draw(this.roll, { width: PRINTED_WIDTH, zoom, scroll: 0, playhead: null, pinned: null });
  }

  get view() {
    const width = this.scroller.clientWidth;
    const fit = Math.min((width - GUTTER) / this.sound.frames, GREATEST_ZOOM);
    const zoom = clamp(this.zoom, fit, GREATEST_ZOOM);
    return { width, zoom, fits: zoom === fit, scroll: this.scroller.scrollLeft, playhead: this.playhead, pinned: this.pinned };
  }

  // Only charts near the window are drawn, so that a page of many sounds opens at once.
  draw() {
    if (!this.isNear || this.isPrinting) return;
    const { zoom, fits } = this.view;
    this.part("track").style.width = fits ? "" : `${GUTTER + this.sound.frames * zoom}px`;
    this.overview.hidden = fits;
    this.chart.draw(this.roll, this.view);
    if (!fits) this.chart.drawOverview(this.overview, this.view);
  }

  /** @param {number} x */
  frameAt(x) {
    const { scroll, zoom } = this.view;
    return clamp(Math.floor((x - GUTTER + scroll) / zoom), 0, this.sound.frames - 1);
  }

  /** @param {number} frame */
  isInView(frame) {
    const { zoom, scroll, width } = this.view;
    // Scrolling rounds to whole pixels.
    return frame * zoom >= scroll - 1 && frame * zoom < scroll + width - GUTTER;
  }

  /** @param {number} frame */
  centre(frame) {
    const { zoom, width } = this.view;
    this.scroller.scrollLeft = frame * zoom - (width - GUTTER) / 2;
  }

  /** @param {number} factor */
  zoomBy(factor) {
    const { playhead } = this;
    const middle = playhead !== null && this.isInView(playhead) ? playhead : this.frameAt((this.view.width + GUTTER) / 2);
    this.zoom = this.view.zoom * factor;
    this.draw();
    this.centre(middle);
  }

  /** @param {number} frame */
  seek(frame) {
    this.player.seek(this, frame);
    this.showPlayhead(frame);
  }

  /**
   * Seeks, and brings the playhead into view.
   * @param {number} wanted
   */
  goTo(wanted) {
    const frame = clamp(wanted, 0, this.sound.frames - 1);
    if (!this.isInView(frame)) this.centre(frame);
    this.seek(frame);
  }

  /** @param {number | null} frame */
  showPlayhead(frame) {
    this.playhead = frame;
    this.scroller.setAttribute("aria-valuenow", `${Math.floor(frame ?? 0)}`);
    if (frame !== null) this.describe(Math.floor(frame));
    this.draw();
  }

  /**
   * The view turns its page with the playhead, unless the reader has scrolled away from it.
   * @param {number | null} frame
   */
  follow(frame) {
    if (frame !== null && this.isInView(this.playhead ?? 0) && !this.isInView(frame)) this.scroller.scrollLeft = frame * this.view.zoom;
    this.showPlayhead(frame);
  }

  /**
   * @param {Note} note
   * @param {number} frame
   */
  label({ channel, name, pitch, cents }, frame) {
    const { audc, audf, audv } = registers(this.sound.channels[channel][frame]);
    const tuning = pitch === null ? "" : ` ${signed(cents)} cents`;
    return element("span", { className: `channel${channel}`, textContent: `${name}${tuning} (AUDC ${audc}, AUDF ${audf}, AUDV ${audv})` });
  }

  /**
   * Says what happens in a frame, and marks the source of its notes.
   * @param {number} frame
   */
  describe(frame) {
    const notes = notesAt(this.sound, frame);
    const cycles = this.sound.cycles ? `, ${this.sound.cycles[frame]} cycles` : "";
    const time = element("span", { textContent: `frame ${frame}, ${clock(frame / this.player.program.frameRate, 2)}${cycles}` });
    this.part("readout").replaceChildren(time, ...notes.map((note) => this.label(note, frame)));
    this.soundingRows = markRows(notes, "sounding", this.soundingRows);
  }

  /**
   * Keeps a note's figures and a link to its line in view, wherever the pointer and the playhead go.
   * @param {Note | undefined} note
   */
  pin(note) {
    this.pinned = note ?? null;
    this.pinnedRows = markRows(note ? [note] : [], "pinned", this.pinnedRows);
    const parts = note ? [element("span", { textContent: `Pinned at frame ${note.start}:` }), this.label(note, note.start)] : [];
    for (const row of this.pinnedRows) {
      parts.push(element("a", { href: `#${row.id}`, textContent: `line ${row.firstElementChild?.textContent}` }));
      const listing = row.closest(".scrolls");
      listing?.scrollBy(0, row.getBoundingClientRect().top - listing.getBoundingClientRect().top - listing.clientHeight / 2);
    }
    this.part("pin").replaceChildren(...parts);
    this.draw();
  }

  play() {
    const frame = Math.floor(this.playhead ?? 0);
    if (!this.isInView(frame)) this.centre(frame);
    this.player.play(this, frame).catch((error) => {
      if (error.name !== "AbortError") this.part("readout").textContent = `The browser cannot play this: ${error.message}`;
    });
  }

  toggle() {
    if (this.player.isPlaying(this)) this.player.pause();
    else this.play();
  }

  /** @param {boolean} isPlaying */
  showPlaying(isPlaying) {
    this.buttons.forEach((button) => button.setAttribute("aria-pressed", `${isPlaying}`));
  }
}
