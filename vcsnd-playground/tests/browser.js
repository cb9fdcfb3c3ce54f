// Uses the playground as an author would, in each browser, and holds its results against the command's.
// Build it first. VCSND is the path of the command, and BROWSER_NAMES may list fewer browsers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { unzipSync } from "fflate";
import { BROWSERS, Tab } from "./tab.js";

const COMMAND = process.env.VCSND ?? fileURLToPath(new URL("../../target/debug/vcsnd", import.meta.url));
const GAME = `input pitch in 0..=31 = 9
script hum { MOVI AUDC, 6  MOVI AUDV, 5  again: MOVR AUDF, pitch  DONE  GO again }
song tune { allow out_of_tune  meter 1/8  tempo 30 frames  instrument lead { wave 4  volume 9 8 [7] }
    loop { channel 0 { lead C5 D5 | E5 F5 | G5 A5 } } }`;
const MIDI = Buffer.from("4d546864000000060000000100604d54726b000000140090486460804800" + "00904c6460804c00" + "00ff2f00", "hex");

const folder = mkdtempSync(join(tmpdir(), "vcsnd-"));
after(() => rmSync(folder, { recursive: true }));
writeFileSync(join(folder, "game.vcsnd"), GAME);
writeFileSync(join(folder, "notes.mid"), MIDI);

/** @param {string} line */
const vcsnd = (line) => execFileSync(COMMAND, line.split(" "), { cwd: folder, stdio: "pipe" });

/** @type {(options: string, count: number) => number[]} */
function rendered(options, count) {
  const wav = vcsnd(`render game.vcsnd ${options} --frames 60 -o -`);
  return Array.from({ length: count }, (_, sample) => wav.readInt16LE(44 + 2 * sample));
}

/** @type {(heard: number[], wanted: number[]) => void} */
function assertSame(heard, wanted) {
  const wrong = heard.findIndex((sample, place) => sample !== wanted[place]);
  assert.ok(heard.some(Boolean) && wrong < 0, `sample ${wrong} is ${heard[wrong]}, not ${wanted[wrong]}`);
}

for (const name of process.env.BROWSER_NAMES?.split(",") ?? Object.keys(BROWSERS)) {
  describe(name, () => {
    const tab = new Tab();
    const playhead = () => tab.page.$eval(".scroller", (found) => Number(found.getAttribute("aria-valuenow")));
    const pause = () => tab.page.evaluate(() => document.querySelector('#play[aria-pressed="true"]')?.click());
    before(() => tab.open(name));
    after(() => tab.close());
    afterEach(async () => {
      await pause();
      assert.deepEqual(tab.faults.splice(0), []);
    });

    it("opens on a song with no warning, in colour and with its costs", async () => {
      assert.equal(await tab.text("#problems"), "");
      assert.ok(await tab.page.$(".code-note"));
      await tab.page.waitForSelector("#alternatives li");
      await tab.load("game.vcsnd", GAME);
      const figures = JSON.parse(`${vcsnd("report game.vcsnd --json")}`);
      assert.equal(await tab.text("#total-rom"), `${figures.rom_bytes} bytes`);
      assert.equal(await tab.text("#total-cycles"), `${figures.worst_cycles} cycles`);
    });

    it("shows an error at its token as it is typed, until it is mended", async () => {
      await tab.load("typing.vcsnd", "; 🎵\r\nMOVI AUDV, 8  DONE");
      await tab.page.focus(".cm-content");
      await tab.chord("Control", "End");
      await tab.page.keyboard.type("  WAIT 3  MOVI AUDV, 16");
      await tab.until(() => document.querySelector(".cm-lintRange-error")?.textContent === "16");
      assert.match(await tab.text("#problems"), /^line 2`AUDV` takes 0 to 15/);
      await tab.page.keyboard.press("Backspace");
      await tab.settled();
      assert.equal(await tab.page.$(".cm-lintRange-error"), null);
    });

    it("plays the samples of render, with effects and inputs", async () => {
      await tab.load("game.vcsnd", GAME);
      await tab.page.select("#sound", "tune");
      const song = rendered("--play tune", 24_000);
      assertSame(await tab.hear(song.length, () => tab.page.click("#play")), song);
      await pause();

      await tab.page.focus("#inputs input");
      await tab.page.keyboard.press("End");
      const hum = rendered("--play hum --set pitch=31", 4_000);
      assertSame(await tab.hear(hum.length, () => tab.page.keyboard.press("1")), hum);
      // AUDF 0 is 32 times as high as AUDF 31, so the sound crosses zero far more often.
      const crossings = (/** @type {number[]} */ samples) => samples.filter((sample, place) => sample * samples[place + 1] < 0).length;
      await tab.page.keyboard.press("Home");
      const later = (await tab.hear(24_000, async () => {})).slice(-hum.length);
      assert.ok(crossings(later) > 5 * crossings(hum), `${crossings(later)} and ${crossings(hum)}`);
    });

    it("seeks, and after an edit plays from the bar at the cursor", async () => {
      await tab.page.select("#sound", "tune");
      await tab.page.focus(".scroller");
      await tab.page.keyboard.press("Home");
      await tab.chord("Shift", "ArrowRight");
      assert.equal(await playhead(), 60);
      await tab.page.keyboard.press(" ");
      await tab.until(() => Number(document.querySelector(".scroller").getAttribute("aria-valuenow")) > 65);

      await tab.page.focus(".cm-content");
      await tab.chord("Control", "End");
      for (let step = 0; step < " } } }".length; step++) await tab.page.keyboard.press("ArrowLeft");
      await tab.page.keyboard.type(" ");
      // The last bar is G5, from frame 120. Started afresh, it is the only place with the samples of a G5 alone.
      writeFileSync(join(folder, "bar.vcsnd"), GAME.replace("C5 D5 | E5 F5 |", ""));
      const wav = vcsnd("render bar.vcsnd --play tune -o -");
      const bar = Array.from({ length: 800 }, (_, sample) => wav.readInt16LE(44 + 2 * sample)).join();
      await tab.until((bar) => heard.slice(-100_000).join().includes(bar), bar);
    });

    it("downloads what the command makes", async () => {
      await tab.load("notes.mid", MIDI);
      assert.equal(`${(await tab.download("source")).bytes}`, `${vcsnd("import notes.mid -o -")}`);
      await tab.load("game.vcsnd", GAME);
      assert.deepEqual(await tab.download("cartridge"), { name: "game.bin", bytes: vcsnd("build game.vcsnd -o -") });
      for (const format of ["dasm", "64tass", "ca65", "bb", "bin", "bytecode"]) {
        vcsnd(`export game.vcsnd --format ${format} -o ${format}`);
        const wanted = readdirSync(join(folder, format)).map((file) => [file, readFileSync(join(folder, format, file), "latin1")]);
        const { name, bytes } = await tab.download(format);
        const files = Object.entries(name.endsWith(".zip") ? unzipSync(bytes) : { [name]: bytes });
        assert.deepEqual(files.map(([file, bytes]) => [file, Buffer.from(bytes).toString("latin1")]).sort(), wanted.sort(), format);
      }
    });

    it("refuses a bad or an oversized file, and keeps the open one", async () => {
      await tab.drop("song.ttt", "{ not JSON");
      await tab.until(() => document.querySelector("#message.error")?.textContent.startsWith("song.ttt:1:"));
      const huge = join(folder, "huge.csv");
      writeFileSync(huge, Buffer.alloc(17 << 20, "0"));
      await (await tab.page.$("#chooser")).uploadFile(huge);
      await tab.until(() => document.querySelector("#message.error")?.textContent.includes("larger than the limit of 16 MiB"));
      assert.equal(await tab.page.$eval("#name", (found) => found.value), "game.vcsnd");
    });

    it("keeps work through an example, a link and a reload, and a link's text stays text", async () => {
      const markup = `<img src=x onerror="document.title='run'">`;
      const text = `script beep { title ${JSON.stringify(markup)}  MOVI AUDV, 8  WAIT 9 } ; </script>${markup}`;
      await tab.load("<img src=x>.vcsnd", text);
      await tab.page.click("#share");
      await tab.until(() => document.querySelector("#message").textContent.includes("#name="));
      const link = (await tab.text("#message-text")).split("\n")[1];
      await tab.page.type(".cm-content", "; mine\n");
      await tab.page.select("#examples", "routines.vcsnd");
      await tab.page.goto("about:blank");
      await tab.page.goto(link);
      await tab.until(() => document.querySelector("#name").value.startsWith("<img"));
      await tab.page.reload();
      await tab.settled();
      assert.equal(`${(await tab.download("source")).bytes}`, text);
      const mine = await tab.page.$$eval("#files option", (all) => all.find((one) => one.text === "<img src=x>.vcsnd").value);
      await tab.page.select("#files", mine);
      assert.match(await tab.text(".cm-content"), /; mine/);
      assert.deepEqual(await tab.page.evaluate(() => [document.title, document.querySelectorAll("img[src]").length]), ["vcsnd playground", 0]);
    });

    it("has the report a tab away, and fits a narrow window", async () => {
      await tab.load("game.vcsnd", GAME);
      await tab.page.click("#report-tab");
      const frame = await tab.page.waitForFrame((frame) => frame.url().startsWith("blob:"));
      await frame.waitForFunction(() => document.querySelector(".roll")?.style.width, { polling: 20 });
      await frame.click('.index a[href="#sound-1"]');
      await frame.waitForFunction(() => scrollY > 0, { polling: 20 });
      await tab.page.click("#edit-tab");
      await tab.page.setViewport({ width: 360, height: 700 });
      await tab.until(() => document.documentElement.scrollWidth <= innerWidth);
    });
  });
}
