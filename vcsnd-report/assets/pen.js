// Draws on a canvas in the page's colours, which are named as its style sheet's variables are.

const FONT = "11px system-ui, sans-serif";

export class Pen {
  /** @type {Record<string, string>} */
  colors = {};

  /**
   * Clears the canvas and scales it for the screen.
   * @param {HTMLCanvasElement} canvas
   * @param {number} width
   * @param {number} height
   */
  constructor(canvas, width, height) {
    const scale = window.devicePixelRatio;
    [canvas.width, canvas.height] = [width * scale, height * scale];
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.context.scale(scale, scale);
    this.context.textBaseline = "middle";
    this.style = getComputedStyle(canvas);
  }

  /** @param {string} name */
  color(name) {
    return (this.colors[name] ??= this.style.getPropertyValue(`--${name}`));
  }

  /** @type {(color: string, x: number, y: number, width: number, height: number, alpha?: number) => void} */
  box(color, x, y, width, height, alpha = 1) {
    Object.assign(this.context, { fillStyle: this.color(color), globalAlpha: alpha });
    this.context.fillRect(x, y, width, height);
  }

  /** @type {(color: string, text: string, x: number, y: number, textAlign?: string, font?: string) => void} */
  text(color, text, x, y, textAlign = "left", font = FONT) {
    Object.assign(this.context, { fillStyle: this.color(color), globalAlpha: 1, textAlign, font });
    Object.assign(this.context, { strokeStyle: this.color("card"), lineWidth: 2.5, lineJoin: "round" });
    this.context.strokeText(text, x, y);
    this.context.fillText(text, x, y);
  }
}
