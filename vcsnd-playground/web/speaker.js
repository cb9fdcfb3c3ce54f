// Plays samples as a worker makes them, a little ahead of the ear, so that a key or a slider is heard at once.

const RATE = 48_000;
const CHUNK = 1_600;
/** In seconds. More would delay an effect, and less would leave gaps on a busy machine. */
const LEAD = 0.1;

export class Speaker {
  /** @type {AudioContext | null} A browser allows one only after a click or a key. */
  context = null;
  /** @type {GainNode | null} What the present run plays into. Disconnecting it silences what is already queued. */
  output = null;
  /** The samples of this run so far, and the context's sample at which the next is due. */
  made = 0;
  due = 0;

  /**
   * @param {import("./compiler.js").Compiler} synthesizer
   * @param {() => void} onEnd
   */
  constructor(synthesizer, onEnd) {
    this.synthesizer = synthesizer;
    this.onEnd = onEnd;
  }

  get isPlaying() {
    return this.output !== null;
  }

  /** How much of this run has been heard. */
  get seconds() {
    return Math.max(0, (this.made - this.due) / RATE + (this.context?.currentTime ?? 0));
  }

  /**
   * Plays until everything has ended, or until the next `start` or `stop`.
   * @param {import("./compiler.js").Source} source
   * @param {Map<string, number>} inputs
   * @param {string} sound
   * @param {number} from A frame.
   */
  async start({ name, text }, inputs, sound, from) {
    this.stop();
    const context = (this.context ??= new AudioContext({ sampleRate: RATE }));
    const output = (this.output = new GainNode(context));
    output.connect(context.destination);
    void context.resume();
    [this.made, this.due] = [0, Infinity];
    try {
      await this.synthesizer.ask("start", name, text, [...inputs], sound, from);
      // After the last sound, the filter needs a moment to settle.
      for (let idle = 0; output === this.output && idle < RATE * (LEAD + 0.1); ) {
        const { samples, isIdle } = await this.synthesizer.ask("samples", CHUNK);
        if (output !== this.output) return;
        this.queue(context, output, samples);
        idle = isIdle ? idle + CHUNK : 0;
        while (output === this.output && this.due / RATE - context.currentTime > LEAD) await new Promise((wake) => setTimeout(wake, 10));
      }
    } finally {
      if (output === this.output) {
        this.stop();
        this.onEnd();
      }
    }
  }

  /** @type {(context: AudioContext, output: GainNode, samples: Int16Array) => void} */
  queue(context, output, samples) {
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
    buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 32768), 0);
    const isLate = this.made === 0 || this.due < context.currentTime * RATE;
    if (isLate) this.due = Math.ceil((context.currentTime + LEAD / 2) * RATE);
    const node = new AudioBufferSourceNode(context, { buffer });
    node.connect(output);
    node.start(this.due / RATE);
    this.due += samples.length;
    this.made += samples.length;
  }

  stop() {
    this.output?.disconnect();
    this.output = null;
  }
}
