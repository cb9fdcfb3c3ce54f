// Plays one sound at a time, and tells whoever started it where it is.

import { synthesize, wavFile } from "./tia.js";

/**
 * @typedef {object} Listener
 * @property {import("./sound.js").Sound} sound
 * @property {(isPlaying: boolean) => void} showPlaying
 * @property {(frame: number | null) => void} follow Gets each new position, and null at the end.
 */

export class Player {
  /** @type {Listener | null} Whose sound the audio element holds. */
  loaded = null;
  animation = 0;

  /**
   * @param {HTMLAudioElement} audio
   * @param {import("./sound.js").Program} program
   */
  constructor(audio, program) {
    this.audio = audio;
    this.program = program;
    for (const type of ["play", "pause"]) audio.addEventListener(type, () => this.animate());
    audio.addEventListener("ended", () => this.loaded?.follow(null));
  }

  /** @param {Listener} listener */
  isPlaying(listener) {
    return this.loaded === listener && !this.audio.paused;
  }

  /**
   * @param {Listener} listener
   * @param {number} frame
   */
  play(listener, frame) {
    const { audio, program } = this;
    if (this.loaded !== listener) {
      this.loaded?.showPlaying(false);
      this.loaded = listener;
      URL.revokeObjectURL(audio.src);
      audio.src = URL.createObjectURL(wavFile(synthesize(listener.sound.channels, program.lines), program.tickRate));
    }
    this.seek(listener, frame);
    return audio.play();
  }

  pause() {
    this.audio.pause();
  }

  /**
   * @param {Listener} listener
   * @param {number} frame
   */
  seek(listener, frame) {
    // A little past the frame's start, since the element rounds its time.
    if (this.loaded === listener) this.audio.currentTime = (frame + 0.05) / this.program.frameRate;
  }

  animate() {
    const { audio, loaded } = this;
    cancelAnimationFrame(this.animation);
    loaded?.showPlaying(!audio.paused);
    if (!loaded || audio.paused) return;
    loaded.follow(Math.min(audio.currentTime * this.program.frameRate, loaded.sound.frames - 1));
    this.animation = requestAnimationFrame(() => this.animate());
  }
}
