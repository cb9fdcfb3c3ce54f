// Connects each sound's section to its chart and to the page's one player.

const program = JSON.parse(document.getElementById("data").textContent);
const audio = document.querySelector("audio");
// In pixels to a frame.
const GREATEST_ZOOM = 72;
// How many pixels outside the window a chart is still drawn.
const NEAR = 600;
// The panel whose sound `audio` holds.
let loaded = null;

// Runs are stored as a value and a count in turn.
function expand(runs, frames) {
  const values = new Uint32Array(frames);
  for (let run = 0, frame = 0; run < runs.length; run += 2) values.fill(runs[run], frame, (frame += runs[run + 1]));
  return values;
}

function unpack(stored) {
  const notes = stored.notes.map(([channel, start, frames, kind, line]) => ({ channel, start, frames, line, ...stored.kinds[kind] }));
  // A label has room until the next note in its lane.
  const nextStart = {};
  for (const note of [...notes].reverse()) {
    const lane = [note.channel, note.pitch === null];
    note.room = (nextStart[lane] ?? stored.frames + 60) - note.start;
    nextStart[lane] = note.start;
  }
  const channels = stored.channels.map((runs) => expand(runs, stored.frames));
  return { ...stored, notes, channels, cycles: expand(stored.cycles, stored.frames) };
}

// A zoom at which three notes in four have room for a label.
function readableZoom(notes) {
  const rooms = notes.map((note) => note.room).sort((one, other) => one - other);
  return clamp(32 / (rooms[rooms.length >> 2] ?? Infinity), 0.5, 6);
}

class Panel {
  playhead = null;
  isNear = false;
  wasSeen = false;
  marked = [];

  constructor(number) {
    this.sound = unpack(program.sounds[number]);
    this.zoom = readableZoom(this.sound.notes);
    this.chart = new Chart(this.sound, program);
    this.section = document.getElementById(`sound-${number}`);
    this.buttons = document.querySelectorAll(`[data-play="${number}"]`);
    for (const part of ["scroller", "track", "roll", "overview", "readout"]) this[part] = this.section.querySelector(`.${part}`);
    this.track.style.height = `${this.chart.height}px`;
    this.listen();
  }

  listen() {
    const onClick = (selector, action) => this.section.querySelector(selector).addEventListener("click", action);
    this.buttons.forEach((button) => button.addEventListener("click", () => this.toggle()));
    onClick(".zoom-in", () => this.zoomBy(2));
    onClick(".zoom-out", () => this.zoomBy(1 / 2));
    onClick(".worst", () => this.seek(this.sound.worstFrame, true));
    onClick(".roll", (event) => this.seek(this.frameAt(event.offsetX), false));
    this.roll.addEventListener("pointermove", (event) => this.describe(this.frameAt(event.offsetX)));
    const drag = (event) => event.buttons && this.centre((event.offsetX / this.overview.clientWidth) * this.sound.frames);
    for (const type of ["pointerdown", "pointermove"]) this.overview.addEventListener(type, drag);
    this.scroller.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.scroller);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
    const onSight = (entries) => this.setNear(entries.at(-1).isIntersecting);
    new IntersectionObserver(onSight, { rootMargin: `${NEAR}px` }).observe(this.section);
  }

  setNear(isNear) {
    this.isNear = isNear;
    if (isNear) this.draw();
    else this.roll.width = 0;
    if (isNear && !this.wasSeen) this.centre(this.sound.worstFrame);
    this.wasSeen ||= isNear;
  }

  get view() {
    const width = this.scroller.clientWidth;
    const fit = Math.min((width - GUTTER) / this.sound.frames, GREATEST_ZOOM);
    const zoom = clamp(this.zoom, fit, GREATEST_ZOOM);
    return { width, zoom, fits: zoom === fit, scroll: this.scroller.scrollLeft, playhead: this.playhead };
  }

  // Only charts near the window are drawn, so that a page of many sounds opens at once.
  draw() {
    if (!this.isNear) return;
    const { zoom, fits } = this.view;
    this.track.style.width = fits ? "" : `${GUTTER + this.sound.frames * zoom}px`;
    this.overview.hidden = fits;
    this.chart.draw(this.roll, this.view);
    if (!fits) this.chart.drawOverview(this.overview, this.view);
  }

  frameAt(x) {
    const { scroll, zoom } = this.view;
    return clamp(Math.floor((x - GUTTER + scroll) / zoom), 0, this.sound.frames - 1);
  }

  centre(frame) {
    const { zoom, width } = this.view;
    this.scroller.scrollLeft = frame * zoom - (width - GUTTER) / 2;
  }

  zoomBy(factor) {
    const middle = this.frameAt((this.view.width + GUTTER) / 2);
    this.zoom = this.view.zoom * factor;
    this.draw();
    this.centre(middle);
  }

  seek(frame, scrolls) {
    this.playhead = frame;
    if (loaded === this) audio.currentTime = frame / program.frameRate;
    if (scrolls) this.centre(frame);
    this.describe(frame);
    this.draw();
  }

  // Says what happens in a frame, and marks the source of its notes.
  describe(frame) {
    const { sound } = this;
    const notes = sound.notes.filter((note) => note.start <= frame && frame < note.start + note.frames);
    const parts = [["", `frame ${frame}, ${clock(frame / program.frameRate, 2)}, ${sound.cycles[frame]} cycles`]];
    for (const { channel, name, pitch, cents } of notes) {
      const { audc, audf, audv } = registers(sound.channels[channel][frame]);
      const tuning = pitch === null ? "" : ` ${signed(cents)} cents`;
      parts.push([`channel${channel}`, `${name}${tuning} (AUDC ${audc}, AUDF ${audf}, AUDV ${audv})`]);
    }
    const span = ([className, textContent]) => Object.assign(document.createElement("span"), { className, textContent });
    this.readout.replaceChildren(...parts.map(span));
    this.marked.forEach((row) => row.classList.remove("sounding"));
    this.marked = notes.map((note) => document.getElementById(note.line)).filter(Boolean);
    this.marked.forEach((row) => row.classList.add("sounding"));
  }

  toggle() {
    if (loaded === this && !audio.paused) return audio.pause();
    if (loaded !== this) {
      loaded?.showPlaying(false);
      loaded = this;
      URL.revokeObjectURL(audio.src);
      audio.src = URL.createObjectURL(wavFile(synthesize(this.sound.channels, program.lines), program.tickRate));
    }
    audio.currentTime = (this.playhead ?? 0) / program.frameRate;
    audio.play().catch((error) => {
      if (error.name !== "AbortError") this.readout.textContent = `The browser cannot play this: ${error.message}`;
    });
  }

  showPlaying(isPlaying) {
    this.buttons.forEach((button) => button.setAttribute("aria-pressed", isPlaying));
  }

  follow() {
    this.playhead = Math.min(audio.currentTime * program.frameRate, this.sound.frames - 1);
    const { zoom, scroll, width } = this.view;
    const x = this.playhead * zoom;
    if (x < scroll || x > scroll + width - GUTTER) this.scroller.scrollLeft = x;
    this.describe(Math.floor(this.playhead));
    this.draw();
  }
}

const panels = program.sounds.map((_, number) => new Panel(number));
// An observer reports only after the first paint, which would show empty charts.
for (const panel of panels) if (panel.section.getBoundingClientRect().top < innerHeight + NEAR) panel.setNear(true);

let animation = 0;
function animate() {
  cancelAnimationFrame(animation);
  loaded.showPlaying(!audio.paused);
  if (audio.paused) return;
  loaded.follow();
  animation = requestAnimationFrame(animate);
}

audio.addEventListener("play", animate);
audio.addEventListener("pause", animate);
audio.addEventListener("ended", () => {
  loaded.playhead = null;
  loaded.draw();
});
