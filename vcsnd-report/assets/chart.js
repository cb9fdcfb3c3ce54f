// Draws one sound against time: a piano roll, the volumes and the cycles.

import { Pen } from "./pen.js";
import { clamp, clock, signed } from "./sound.js";

/**
 * @typedef {{top: number, height: number, bottom: number}} Lane
 * @typedef {object} View
 * @property {number} width
 * @property {number} zoom Pixels to a frame.
 * @property {number} scroll Pixels that are scrolled out to the left.
 * @property {number | null} playhead
 * @property {import("./sound.js").Note | null} pinned
 */

export const GUTTER = 46;
const GAP = 10;
const NOTE_FONT = "10px system-ui, sans-serif";
const BLACK_KEYS = [1, 3, 6, 8, 10];
// Errors from these many cents on are drawn as doubtful, and as bad.
const [DOUBTFUL_CENTS, BAD_CENTS] = [15, 30];

export class Chart {
  /**
   * @param {import("./sound.js").Sound} sound
   * @param {import("./sound.js").Program} program
   */
  constructor(sound, program) {
    this.sound = sound;
    this.program = program;
    const pitches = sound.notes.filter((note) => note.pitch !== null).map((note) => Math.round(note.pitch));
    this.highest = pitches.reduce((one, other) => Math.max(one, other), -Infinity) + 3;
    this.lowest = pitches.reduce((one, other) => Math.min(one, other), Infinity) - 2;
    const keys = pitches.length ? this.highest - this.lowest + 1 : 0;
    this.keyHeight = clamp(Math.floor(330 / keys), 4, 11);

    this.height = 0;
    /** @type {(height: number) => Lane} */
    const lane = (height) => {
      const top = this.height;
      this.height += height ? height + GAP : 0;
      return { top, height, bottom: top + height };
    };
    const isUsed = (channel) => channel === 0 || sound.channels[channel].some((packed) => packed & 15);
    const hasNoise = (channel) => sound.notes.some((note) => note.channel === channel && note.pitch === null);
    this.ruler = lane(10);
    this.roll = lane(keys * this.keyHeight);
    this.noises = [0, 1].map((channel) => lane(hasNoise(channel) ? 18 : 0));
    this.volumes = [0, 1].map((channel) => lane(isUsed(channel) ? 30 : 0));
    this.cycles = lane(sound.cycles ? 88 : 0);
  }

  /** @type {(canvas: HTMLCanvasElement, view: View) => void} */
  draw(canvas, view) {
    this.pen = new Pen(canvas, view.width, this.height);
    this.view = view;
    this.first = Math.floor(view.scroll / view.zoom);
    this.end = Math.min(this.sound.frames, Math.ceil((view.scroll + view.width - GUTTER) / view.zoom));
    this.drawGrid();
    this.drawNotes();
    this.volumes.forEach((lane, channel) => {
      if (lane.height) this.drawBars(lane, `channel${channel}`, (frame) => (this.sound.channels[channel][frame] & 15) / 15);
    });
    if (this.sound.cycles) this.drawCycles();
    if (view.playhead !== null) this.pen.box("text", this.x(view.playhead), this.ruler.bottom, 1, this.cycles.bottom - this.ruler.bottom);
    this.drawGutter();
  }

  /** @param {number} frame */
  x(frame) {
    return GUTTER + frame * this.view.zoom - this.view.scroll;
  }

  /** @param {number} pitch */
  y(pitch) {
    return this.roll.top + (this.highest - pitch) * this.keyHeight;
  }

  /** @param {import("./sound.js").Note} note */
  top(note) {
    return note.pitch === null ? this.noises[note.channel].top : this.y(note.pitch);
  }

  /**
   * Of these notes, the one that is drawn nearest to `y`.
   * @param {import("./sound.js").Note[]} notes
   * @param {number} y
   */
  nearest(notes, y) {
    return [...notes].sort((one, other) => Math.abs(this.top(one) - y) - Math.abs(this.top(other) - y)).at(0);
  }

  drawGrid() {
    const { pen, view } = this;
    for (let key = this.lowest; key <= this.highest; key++) {
      if (BLACK_KEYS.includes((key + 120) % 12)) pen.box("shade", GUTTER, this.y(key), view.width, this.keyHeight);
      if (key % 12 === 0) pen.box("rule", GUTTER, this.y(key - 1) - 1, view.width, 1);
    }
    for (const lane of [...this.volumes, this.cycles]) pen.box("shade", GUTTER, lane.top, view.width, lane.height);

    // A short sound is measured in frames, and a long one in seconds.
    const inFrames = this.sound.frames < 600;
    const unit = inFrames ? 1 : this.program.frameRate;
    const step = [1, 2, 5, 10, 20, 30, 60, 120, 300].find((step) => step * unit * view.zoom >= 50) ?? 600;
    for (let mark = Math.ceil(this.first / unit / step) * step; mark * unit < this.end; mark += step) {
      const x = Math.round(this.x(mark * unit));
      pen.box("rule", x, 0, 1, this.cycles.bottom);
      pen.text("faint", inFrames ? `${mark}` : clock(mark, 0), x + 4, 7);
    }
  }

  drawNotes() {
    const { pen, sound, keyHeight } = this;
    const visible = sound.notes.filter((note) => note.start < this.end && note.start + note.frames > this.first);
    for (const note of visible) {
      const [color, width] = [`channel${note.channel}`, Math.max(1, note.frames * this.view.zoom - 1)];
      const [y, height] = note.pitch === null ? [this.top(note) + 13, 4] : [this.top(note), keyHeight - 1];
      if (note.pitch !== null) this.drawOrnaments(note, color);
      if (note === this.view.pinned) pen.box("text", this.x(note.start) - 2, y - 2, width + 4, height + 4);
      pen.box(color, this.x(note.start), y, width, height);
    }

    // Each note is labelled as fully as the room allows, and no label covers another.
    pen.context.font = NOTE_FONT;
    let taken = [];
    for (const note of visible) {
      const [x, y] = [Math.max(this.x(note.start), GUTTER), this.top(note) + (note.pitch === null ? 7 : -6)];
      const room = this.x(note.start + note.room) - x;
      const labels = note.pitch === null ? [note.name, `${note.name.slice(0, 3)}…`] : [`${note.name} ${signed(note.cents)}`, signed(note.cents)];
      const width = (label) => pen.context.measureText(label).width + 3;
      const label = labels.find((label) => width(label) <= room);
      taken = taken.filter((other) => other.right > x);
      if (!label || taken.some((other) => Math.abs(other.y - y) < 9)) continue;
      taken.push({ right: x + width(label), y });
      const error = Math.abs(note.cents);
      pen.text(error >= BAD_CENTS ? "bad" : error >= DOUBTFUL_CENTS ? "doubtful" : "faint", label, x + 1, y, "left", NOTE_FONT);
    }
  }

  /**
   * The frames in which an arpeggio or a vibrato leaves the note's own pitch.
   * @type {(note: import("./sound.js").Note, color: string) => void}
   */
  drawOrnaments(note, color) {
    for (let frame = Math.max(note.start, this.first); frame < Math.min(note.start + note.frames, this.end); frame++) {
      const packed = this.sound.channels[note.channel][frame];
      const { pitches } = this.program;
      if (!(packed & 15) || packed >> 4 === note.tone || pitches[packed >> 4] === null) continue;
      const pitch = note.pitch + pitches[packed >> 4] - pitches[note.tone];
      if (pitch >= this.lowest && pitch <= this.highest) {
        this.pen.box(color, this.x(frame), this.y(pitch), this.view.zoom, this.keyHeight - 1, 0.25);
      }
    }
  }

  /**
   * Where frames share a pixel, the greatest is drawn.
   * @type {(lane: Lane, color: string, share: (frame: number) => number) => void}
   */
  drawBars(lane, color, share) {
    for (let frame = this.first; frame < this.end; ) {
      const left = Math.round(this.x(frame));
      let most = 0;
      do most = Math.max(most, share(frame++));
      while (frame < this.end && Math.round(this.x(frame)) === left);
      this.pen.box(color, left, lane.bottom, Math.round(this.x(frame)) - left, -most * lane.height, 0.8);
    }
  }

  // Red is kept for what misses a budget.
  get worstColor() {
    const { cycles, worstFrame, budget } = this.sound;
    return cycles[worstFrame] > (budget ?? Infinity) ? "bad" : "worst";
  }

  drawCycles() {
    const { pen, sound, cycles: lane } = this;
    const scale = Math.max(sound.bound, sound.budget ?? 0, 1) * 1.24;
    const y = (cycles) => Math.round(lane.bottom - (cycles / scale) * lane.height);
    this.drawBars(lane, "cycles", (frame) => sound.cycles[frame] / scale);
    const isLate = (frame) => sound.cycles[frame] > (sound.budget ?? Infinity);
    this.drawBars(lane, "bad", (frame) => (isLate(frame) ? sound.cycles[frame] / scale : 0));

    const right = this.view.width - 4;
    const limits = [["faint", "bound", sound.bound], [sound.bound > sound.budget ? "bad" : "faint", "budget", sound.budget]].filter(([, , cycles]) => cycles !== null);
    for (const [color, , cycles] of limits) for (let x = GUTTER; x < right; x += 8) pen.box(color, x, y(cycles), 5, 1);
    limits.forEach(([color, name, cycles], place) => pen.text(color, `${name} ${cycles}`, right - place * 80, lane.top + 8, "right"));

    const [x, worst] = [this.x(sound.worstFrame), sound.cycles[sound.worstFrame]];
    pen.box(this.worstColor, Math.round(x), y(worst), Math.max(2, Math.round(this.view.zoom)), lane.bottom - y(worst));
    const labelX = Math.min(x + 2, right - 70 - 80 * limits.length);
    if (x >= GUTTER && x < this.view.width) pen.text(this.worstColor, `worst ${worst}`, labelX, lane.top + 8);
  }

  drawGutter() {
    const { pen } = this;
    pen.box("card", 0, 0, GUTTER, this.height);
    const label = (text, y, color = "faint") => pen.text(color, text, GUTTER - 6, y, "right");
    const title = (text, lane, color) => lane.height && label(text, lane.top + lane.height / 2, color);
    label(this.sound.frames < 600 ? "frame" : "time", 7);
    const names = this.highest - this.lowest < 24 ? { 0: "C", 4: "E", 7: "G", 9: "A" } : { 0: "C" };
    for (let key = this.lowest; key <= this.highest; key++) {
      const name = names[(key + 120) % 12];
      if (name) label(name + (Math.floor(key / 12) - 1), this.y(key) + this.keyHeight / 2);
    }
    this.noises.forEach((lane, channel) => title(`noise ${channel}`, lane, `channel${channel}`));
    this.volumes.forEach((lane, channel) => title(`vol ${channel}`, lane, `channel${channel}`));
    title("cycles", this.cycles);
  }

  /**
   * The whole sound in a strip, with the part that is in view and the worst frame.
   * @type {(canvas: HTMLCanvasElement, view: View) => void}
   */
  drawOverview(canvas, view) {
    const [height, { sound }] = [36, this];
    const pen = new Pen(canvas, view.width, height);
    const scale = view.width / sound.frames;
    pen.box("shade", 0, 0, view.width, height);
    for (const { start, frames, pitch, channel } of sound.notes) {
      const y = pitch === null ? height - 4 + channel * 2 : ((this.highest - pitch) / (this.highest - this.lowest)) * (height - 6);
      pen.box(`channel${channel}`, start * scale, y, Math.max(0.7, frames * scale), 1.5, 0.8);
    }
    if (sound.cycles) pen.box(this.worstColor, Math.min(sound.worstFrame * scale, view.width - 2), 0, 2, height);
    const [left, width] = [view.scroll, view.width - GUTTER].map((pixels) => (pixels / view.zoom) * scale);
    pen.box("text", left, 0, width, height, 0.14);
  }
}
