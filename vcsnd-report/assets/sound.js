// A program's sounds, from the form in which the compiler packs them to the one that is drawn and played.

/**
 * @typedef {object} Program
 * @property {number} lines Scanlines in a frame.
 * @property {number} frameRate
 * @property {number} tickRate Ticks of the audio circuit in a second.
 * @property {(number | null)[]} pitches Each tone's pitch as a MIDI note number, or null for noise.
 * @property {PackedSound[]} sounds
 *
 * @typedef {object} NoteKind
 * @property {string} name
 * @property {number} cents
 * @property {number | null} pitch
 * @property {number} [tone] A place in the program's pitches.
 *
 * @typedef {object} PackedSound Its cycles, bound and worst frame are null if the sounds fit no driver.
 * @property {number} frames
 * @property {boolean} loops
 * @property {number[][]} channels Each channel's registers, as runs.
 * @property {number[] | null} cycles As runs.
 * @property {number | null} bound
 * @property {number | null} budget
 * @property {number | null} worstFrame
 * @property {NoteKind[]} kinds
 * @property {[number, number, number, number, string | null][]} notes Channel, start, frames, kind and line.
 *
 * @typedef {NoteKind & {channel: number, start: number, frames: number, line: string | null, room: number}} Note
 *   `line` is the id of its row in the source, and `room` the frames until the next note in its lane.
 * @typedef {Omit<PackedSound, "channels" | "cycles" | "notes">
 *   & {channels: Uint32Array[], cycles: Uint32Array | null, notes: Note[]}} Sound
 */

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @type {(cents: number) => string} */
export const signed = (cents) => (cents < 0 ? `−${-cents}` : cents ? `+${cents}` : "±0");

/**
 * Minutes and seconds. It rounds first, so that 179.999 is 3:00.00.
 * @param {number} seconds
 * @param {number} digits After the point.
 */
export function clock(seconds, digits) {
  const rounded = Number(seconds.toFixed(digits));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0")}`;
}

/**
 * @param {number[]} runs A value and a count in turn.
 * @param {number} frames
 */
function expand(runs, frames) {
  const values = new Uint32Array(frames);
  for (let run = 0, frame = 0; run < runs.length; run += 2) values.fill(runs[run], frame, (frame += runs[run + 1]));
  return values;
}

/**
 * @param {PackedSound} packed
 * @returns {Sound}
 */
export function unpack(packed) {
  const notes = packed.notes.map(([channel, start, frames, kind, line]) => ({ channel, start, frames, line, room: 0, ...packed.kinds[kind] }));
  /** @type {Record<string, number>} */
  const nextStart = {};
  for (const note of [...notes].reverse()) {
    const lane = `${note.channel} ${note.pitch === null}`;
    note.room = (nextStart[lane] ?? packed.frames + 60) - note.start;
    nextStart[lane] = note.start;
  }
  const channels = packed.channels.map((runs) => expand(runs, packed.frames));
  return { ...packed, notes, channels, cycles: packed.cycles && expand(packed.cycles, packed.frames) };
}

/** @type {(sound: Sound, frame: number) => Note[]} */
export const notesAt = (sound, frame) => sound.notes.filter((note) => note.start <= frame && frame < note.start + note.frames);
