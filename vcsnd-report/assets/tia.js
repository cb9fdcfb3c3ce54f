// The TIA's audio circuit, as in vcsnd-audio. The page holds registers and not samples, which keeps it small.

class Generator {
  divider = 0;
  noise = 0b11111;
  pulse = 0b0101;
  steps = true;
  noiseTap = 1;
  holdsPulse = false;
  noiseFeedback = true;

  /** @param {number} audc */
  latch(audc) {
    const { noise, pulse } = this;
    const low = audc & 3;
    this.noiseTap = noise & 1;
    this.holdsPulse = (low === 2 && noise >> 1 !== 1) || (low === 3 && !(noise & 1));
    this.noiseFeedback = low
      ? ((noise ^ (noise >> 2)) & 1) === 1 || noise === 0
      : ((noise ^ pulse) & 1) === 1 || (noise === 0 && pulse === 0b1010) || audc === 0;
  }

  /** @param {number} audc */
  pulseFeedback(audc) {
    const { pulse } = this;
    switch (audc >> 2) {
      case 0: return ((pulse ^ (pulse >> 1)) & 1) === 1 && pulse !== 0b1010 && audc !== 0;
      case 1: return !(pulse & 8);
      case 2: return !this.noiseTap;
      default: return !(pulse & 2) && pulse >> 2 !== 0;
    }
  }

  /** @param {{audc: number, audf: number, audv: number}} registers */
  tick({ audc, audf, audv }) {
    if (this.steps) this.latch(audc);
    this.steps = this.divider === audf;
    this.divider = this.steps ? 0 : (this.divider + 1) & 31;
    if (this.steps) {
      this.noise = (this.noise >> 1) | (this.noiseFeedback << 4);
      if (!this.holdsPulse) this.pulse = ((~this.pulse >> 1) & 7) | (this.pulseFeedback(audc) << 3);
    }
    return (this.pulse & 1) * audv;
  }
}

/**
 * A channel's frame is stored as AUDC, AUDF and AUDV side by side. Its top nine bits are its tone.
 * @param {number} packed
 */
export const registers = (packed) => ({ audc: packed >> 9, audf: (packed >> 4) & 31, audv: packed & 15 });

/**
 * The circuit's levels, from 0 to 32767, two to a scanline.
 * @param {Uint32Array[]} channels
 * @param {number} lines Scanlines in a frame.
 */
export function synthesize(channels, lines) {
  const levels = new Int16Array(channels[0].length * lines * 2);
  const [zero, one] = [new Generator(), new Generator()];
  channels[0].forEach((packed, frame) => {
    const [left, right] = [registers(packed), registers(channels[1][frame])];
    for (let tick = frame * lines * 2; tick < (frame + 1) * lines * 2; tick++) {
      const sum = zero.tick(left) + one.tick(right);
      levels[tick] = (32767 * 2 * sum) / (30 + sum);
    }
  });
  return levels;
}

/**
 * A WAV file with no DC offset. Each level stands twice, since the TIA holds it until the next.
 * @param {Int16Array} levels
 * @param {number} tickRate
 */
export function wavFile(levels, tickRate) {
  const rate = Math.round(tickRate * 2);
  const kept = Math.exp((-2 * Math.PI * 10) / tickRate);
  const samples = new Int16Array(levels.length * 2);
  let filtered = 0;
  for (let tick = 0; tick < levels.length; tick++) {
    filtered = filtered * kept + (levels[tick] - (tick ? levels[tick - 1] : 0)) * 0.625;
    const fadeOut = Math.min(1, (levels.length - tick) / 200);
    samples[tick * 2] = samples[tick * 2 + 1] = filtered * fadeOut;
  }
  const words = (...values) => new Uint32Array(values);
  const size = samples.byteLength;
  const format = words(16, 0x1_0001, rate, rate * 2, 0x10_0002);
  return new Blob(["RIFF", words(36 + size), "WAVEfmt ", format, "data", words(size), samples], { type: "audio/wav" });
}
