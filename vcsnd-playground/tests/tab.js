// Serves the built playground, and opens it in a headless browser.

import { execFileSync, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import puppeteer from "puppeteer-core";

const SITE = new URL("../../target/playground/", import.meta.url);
/** @type {Record<string, string>} */
const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", wasm: "application/wasm" };

/** @param {string} command */
const pathOf = (command) => execFileSync("sh", ["-c", `command -v ${command}`], { encoding: "utf8" }).trim();

/** @type {Record<string, () => import("puppeteer-core").LaunchOptions>} */
export const BROWSERS = {
  chromium: () => ({
    executablePath: pathOf("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  }),
  firefox: () => ({ browser: "firefox", executablePath: pathOf("firefox-esr || command -v firefox") }),
};

/** A sound server of the test's own that plays nothing. With no sound device, Firefox keeps its audio clock stopped. */
async function silentSpeaker() {
  const folder = await mkdtemp(join(tmpdir(), "vcsnd-sound-"));
  const socket = join(folder, "socket");
  const modules = ["-L", "module-null-sink", "-L", `module-native-protocol-unix auth-anonymous=1 socket=${socket}`];
  const env = { ...process.env, HOME: folder, XDG_RUNTIME_DIR: folder, XDG_CONFIG_HOME: folder };
  const server = spawn(pathOf("pulseaudio"), ["-n", "--exit-idle-time=-1", "--use-pid-file=no", ...modules], { env, stdio: "ignore" });
  const ended = new Promise((resolve) => server.on("exit", resolve));
  while (!existsSync(socket)) {
    if (server.exitCode !== null) throw new Error("pulseaudio has ended");
    await new Promise((wake) => setTimeout(wake, 20));
  }
  return { address: `unix:${socket}`, close: () => (server.kill(), ended.then(() => rm(folder, { recursive: true }))) };
}

/** Keeps the samples and the downloads that the page makes, where a test can read them. */
function listenIn() {
  Object.assign(window, { heard: [], downloads: [] });
  const { copyToChannel } = AudioBuffer.prototype;
  AudioBuffer.prototype.copyToChannel = function (samples, channel) {
    heard.push(...Array.from(samples, (sample) => sample * 32768));
    copyToChannel.call(this, samples, channel);
  };
  const [{ createObjectURL }, blobs] = [URL, new Map()];
  URL.createObjectURL = (blob) => {
    const address = createObjectURL(blob);
    blobs.set(address, blob);
    return address;
  };
  HTMLAnchorElement.prototype.click = async function () {
    downloads.push({ name: this.download, bytes: [...new Uint8Array(await blobs.get(this.href).arrayBuffer())] });
  };
}

export class Tab {
  /** @type {string[]} Exceptions, and requests for anything but the site's own files. */
  faults = [];

  /** @param {string} name One of `BROWSERS`. */
  async open(name) {
    this.server = createServer(async (request, response) => {
      const file = request.url === "/" ? "index.html" : (request.url ?? "").slice(1);
      const contents = await readFile(new URL(file, SITE)).catch(() => void this.faults.push(`no file ${file}`));
      response.writeHead(contents ? 200 : 404, { "content-type": TYPES[file.split(".").at(-1) ?? ""] ?? "text/plain" }).end(contents);
    });
    await new Promise((ready) => this.server.listen(0, "127.0.0.1", ready));
    this.address = `http://127.0.0.1:${this.server.address().port}/`;
    this.speaker = await silentSpeaker();
    const env = { ...process.env, PULSE_SERVER: this.speaker.address };
    this.browser = await puppeteer.launch({ ...BROWSERS[name](), env, timeout: 120_000, defaultViewport: { width: 1280, height: 760 } });
    this.page = await this.browser.newPage();
    this.page.setDefaultTimeout(30_000);
    this.page.on("pageerror", (error) => this.faults.push(String(error)));
    this.page.on("request", (request) => request.url().startsWith(this.address) || /^(blob|data|about):/.test(request.url()) || this.faults.push(request.url()));
    await this.page.evaluateOnNewDocument(listenIn);
    await this.page.goto(this.address);
    await this.settled();
    return this;
  }

  async close() {
    await this.browser?.close();
    await this.speaker?.close();
    this.server.closeAllConnections();
    this.server.close();
  }

  /** @type {(condition: (...values: any[]) => unknown, ...values: unknown[]) => Promise<unknown>} */
  until(condition, ...values) {
    return this.page.waitForFunction(condition, { polling: 20 }, ...values);
  }

  /** Waits until the figures are those of the present text. */
  settled() {
    return this.page.waitForSelector('#costs[aria-busy="false"]');
  }

  /** @param {string} selector */
  text(selector) {
    return this.page.$eval(selector, (found) => found.textContent);
  }

  /** @type {(name: string, contents: string | Buffer) => Promise<void>} */
  async drop(name, contents) {
    const drop = (/** @type {string} */ name, /** @type {number[]} */ bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.querySelector(".cm-content").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    };
    await this.page.evaluate(drop, name, [...Buffer.from(contents)]);
  }

  /** @type {(name: string, text: string | Buffer) => Promise<void>} */
  async load(name, text) {
    await this.drop(name, text);
    await this.until((name) => document.querySelector("#name").value === name, name.replace(/\.\w+$/, ".vcsnd"));
    await this.settled();
  }

  /** @param {string} format */
  async download(format) {
    await this.page.select("#format", format);
    await this.page.click("#download");
    await this.until(() => downloads.length > 0);
    const { name, bytes } = await this.page.evaluate(() => downloads.pop());
    return { name, bytes: Buffer.from(bytes) };
  }

  /**
   * The first samples that the page plays after `action`.
   * @param {number} count
   * @param {() => Promise<unknown>} action
   * @returns {Promise<number[]>}
   */
  async hear(count, action) {
    await this.page.evaluate(() => (heard.length = 0));
    await action();
    await this.until((count) => heard.length >= count, count);
    return this.page.evaluate((count) => heard.slice(0, count), count);
  }

  /** @type {(modifier: import("puppeteer-core").KeyInput, key: import("puppeteer-core").KeyInput) => Promise<void>} */
  async chord(modifier, key) {
    await this.page.keyboard.down(modifier);
    await this.page.keyboard.press(key);
    await this.page.keyboard.up(modifier);
  }
}
