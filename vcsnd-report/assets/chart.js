// Draws one sound against time: a piano roll, the volumes and the cycles.

const GUTTER = 46;
const GAP = 10;
const FONT = "11px system-ui, sans-serif";
const NOTE_FONT = "10px system-ui, sans-serif";
const BLACK_KEYS = [1, 3, 6, 8, 10];
// Errors from these many cents on are drawn as doubtful, and as bad.
const [DOUBTFUL_CENTS, BAD_CENTS] = [15, 30];

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const signed = (cents) => (cents < 0 ? `−${-cents}` : cents ? `+${cents}` : "±0");
const clock = (seconds, digits) =>
  `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;

// A canvas's context, cleared and scaled for the screen, with the page's colours.
function prepare(canvas, width, height) {
  const scale = window.devicePixelRatio;
  [canvas.width, canvas.height] = [width * scale, height * scale];
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = canvas.getContext("2d");
  context.scale(scale, scale);
  context.textBaseline = "middle";
  const style = getComputedStyle(canvas);
  const colors = {};
  const color = (name) => (colors[name] ??= style.getPropertyValue(`--${name}`));
  return {
    context,
    box(name, x, y, w, h, alpha = 1) {
      Object.assign(context, { fillStyle: color(name), globalAlpha: alpha });
      context.fillRect(x, y, w, h);
    },
    text(name, text, x, y, textAlign = "left", font = FONT) {
      Object.assign(context, { fillStyle: color(name), globalAlpha: 1, textAlign, font });
      Object.assign(context, { strokeStyle: color("card"), lineWidth: 2.5, lineJoin: "round" });
      context.strokeText(text, x, y);
      context.fillText(text, x, y);
    },
    dashes(name, y) {
      for (let x = GUTTER; x < width; x += 8) this.box(name, x, y, 5, 1);
    },
  };
}

class Chart {
  constructor(sound, program) {
    Object.assign(this, { sound, program });
    const pitches = sound.notes.filter((note) => note.pitch !== null).map((note) => Math.round(note.pitch));
    this.highest = pitches.reduce((one, other) => Math.max(one, other), -Infinity) + 3;
    this.lowest = pitches.reduce((one, other) => Math.min(one, other), Infinity) - 2;
    const keys = pitches.length ? this.highest - this.lowest + 1 : 0;
    this.keyHeight = clamp(Math.floor(330 / keys), 4, 11);

    this.height = 0;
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
    this.cycles = lane(88);
  }

  // `view` has the width, the pixels to a frame, the pixels scrolled, and the frame under the playhead.
  draw(canvas, view) {
    this.pen = prepare(canvas, view.width, this.height);
    this.view = view;
    this.first = Math.floor(view.scroll / view.zoom);
    this.end = Math.min(this.sound.frames, Math.ceil((view.scroll + view.width - GUTTER) / view.zoom));
    this.drawGrid();
    this.drawNotes();
    this.volumes.forEach((lane, channel) => {
      if (lane.height) this.drawBars(lane, `channel${channel}`, (frame) => (this.sound.channels[channel][frame] & 15) / 15);
    });
    this.drawCycles();
    if (view.playhead !== null) this.pen.box("text", this.x(view.playhead), this.ruler.bottom, 1, this.cycles.bottom - this.ruler.bottom);
    this.drawGutter();
  }

  x(frame) {
    return GUTTER + frame * this.view.zoom - this.view.scroll;
  }

  y(pitch) {
    return this.roll.top + (this.highest - pitch) * this.keyHeight;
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
      pen.text("faint", inFrames ? mark : clock(mark, 0), x + 4, 7);
    }
  }

  drawNotes() {
    const { pen, sound, keyHeight } = this;
    const visible = sound.notes.filter((note) => note.start < this.end && note.start + note.frames > this.first);
    const top = (note) => (note.pitch === null ? this.noises[note.channel].top : this.y(note.pitch));
    for (const note of visible) {
      const [color, width] = [`channel${note.channel}`, Math.max(1, note.frames * this.view.zoom - 1)];
      if (note.pitch === null) {
        pen.box(color, this.x(note.start), top(note) + 13, width, 4);
      } else {
        this.drawOrnaments(note, color);
        pen.box(color, this.x(note.start), top(note), width, keyHeight - 1);
      }
    }

    // Each note is labelled as fully as the room allows, and no label covers another.
    pen.context.font = NOTE_FONT;
    let taken = [];
    for (const note of visible) {
      const [x, y] = [Math.max(this.x(note.start), GUTTER), top(note) + (note.pitch === null ? 7 : -6)];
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

  // The frames in which an arpeggio or a vibrato leaves the note's own pitch.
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

  // Where frames share a pixel, the greatest is drawn.
  drawBars(lane, color, share) {
    for (let frame = this.first; frame < this.end; ) {
      const left = Math.round(this.x(frame));
      let most = 0;
      do most = Math.max(most, share(frame++));
      while (frame < this.end && Math.round(this.x(frame)) === left);
      this.pen.box(color, left, lane.bottom, Math.round(this.x(frame)) - left, -most * lane.height, 0.8);
    }
  }

  drawCycles() {
    const { pen, sound, cycles: lane } = this;
    const scale = Math.max(sound.bound, sound.budget ?? 0, 1) * 1.24;
    const y = (cycles) => Math.round(lane.bottom - (cycles / scale) * lane.height);
    this.drawBars(lane, "cycles", (frame) => sound.cycles[frame] / scale);
    const isLate = (frame) => sound.cycles[frame] > (sound.budget ?? Infinity);
    this.drawBars(lane, "doubtful", (frame) => (isLate(frame) ? sound.cycles[frame] / scale : 0));

    const right = this.view.width - 4;
    const limits = [["faint", "bound", sound.bound], ["bad", "budget", sound.budget]].filter(([, , cycles]) => cycles !== null);
    limits.forEach(([color, , cycles]) => pen.dashes(color, y(cycles)));
    limits.forEach(([color, name, cycles], place) => pen.text(color, `${name} ${cycles}`, right - place * 80, lane.top + 8, "right"));

    const [x, worst] = [this.x(sound.worstFrame), sound.cycles[sound.worstFrame]];
    pen.box("bad", Math.round(x), y(worst), Math.max(2, Math.round(this.view.zoom)), lane.bottom - y(worst));
    const labelX = Math.min(x + 2, right - 70 - 80 * limits.length);
    if (x >= GUTTER && x < this.view.width) pen.text("bad", `worst ${worst}`, labelX, lane.top + 8);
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

  // The whole sound in a strip, with the part that is in view and the worst frame.
  drawOverview(canvas, view) {
    const [height, { sound }] = [36, this];
    const pen = prepare(canvas, view.width, height);
    const scale = view.width / sound.frames;
    pen.box("shade", 0, 0, view.width, height);
    for (const { start, frames, pitch, channel } of sound.notes) {
      const y = pitch === null ? height - 4 + channel * 2 : ((this.highest - pitch) / (this.highest - this.lowest)) * (height - 6);
      pen.box(`channel${channel}`, start * scale, y, Math.max(0.7, frames * scale), 1.5, 0.8);
    }
    pen.box("bad", Math.min(sound.worstFrame * scale, view.width - 2), 0, 2, height);
    const [left, width] = [view.scroll, view.width - GUTTER].map((pixels) => (pixels / view.zoom) * scale);
    pen.box("text", left, 0, width, height, 0.14);
  }
}
