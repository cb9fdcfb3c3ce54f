"""Opens reports in headless Chromium, and uses them as a reader would."""

import json
import os
import subprocess
import time
import wave
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from support import CORPUS, EXAMPLES, expect, run, scratch, vcsnd

MARKUP = """</script><img src=x onerror="document.title='run'"> & <!--"""
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update
    --disable-sync --mute-audio --remote-debugging-pipe"""


class Browser:
    """One tab, driven through the DevTools protocol."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.process = process
        self.unread = b""
        self.events: list[dict[str, Any]] = []
        self.session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=tab, flatten=True)
        for domain in ["Runtime", "Log", "Network"]:
            self.call(f"{domain}.enable")

    def call(self, method: str, **parameters: object) -> Any:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(
            json.dumps({"id": 1, "method": method, "params": parameters, **self.session}).encode() + b"\0"
        )
        while True:
            while b"\0" not in self.unread:
                received = self.process.stdout.read(1 << 16)
                expect(bool(received), "Chromium has ended")
                self.unread += received
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if "id" in message:
                expect("result" in message, f"{method} failed: {message}")
                return message["result"]
            self.events.append(message)

    def value(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        expect("exceptionDetails" not in answer, f"{expression} threw: {answer}")
        return answer["result"].get("value")

    def wait_until(self, condition: str) -> None:
        deadline = time.monotonic() + 20
        while not self.value(condition):
            expect(time.monotonic() < deadline, f"this never held: {condition}")
            time.sleep(0.05)

    def open(self, page: Path, width: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)
        self.call("Page.navigate", url=page.as_uri())
        self.wait_until(f"location.href === {json.dumps(page.as_uri())} && document.readyState === 'complete'")

    def click(self, selector: str) -> None:
        element = f"document.querySelector({json.dumps(selector)})"
        box = self.value(f"{element}.scrollIntoView({{block: 'center'}}), {element}.getBoundingClientRect().toJSON()")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for kind in ["mousePressed", "mouseReleased"]:
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, key: str) -> None:
        for kind in ["keyDown", "keyUp"]:
            self.call("Input.dispatchKeyEvent", type=kind, key=key)

    def expect_no_trouble(self) -> None:
        faults = [event for event in self.events if event["method"] in ["Runtime.exceptionThrown", "Log.entryAdded"]]
        expect(not faults, f"the console shows: {faults}")
        requests = [
            event["params"]["request"]["url"] for event in self.events if event["method"] == "Network.requestWillBeSent"
        ]
        outside = [url for url in requests if not url.startswith(("blob:", "data:")) and not url.endswith(".html")]
        expect(not outside, f"the page needs other files: {outside}")
        expect(self.value("document.documentElement.scrollWidth <= innerWidth"), "the page is wider than the window")


@contextmanager
def chromium(folder: Path) -> Iterator[Browser]:
    run("chromium", "--version")
    flags = [*FLAGS.split(), f"--user-data-dir={folder / 'profile'}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    # Chromium reads the protocol from descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 0</dev/null >/dev/null 2>&1', "sh", "chromium", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        yield Browser(process)


def report(folder: Path, source: Path) -> tuple[Path, Any]:
    page = folder / f"{source.stem}.html"
    vcsnd("report", source, "-o", page)
    return page, json.loads(vcsnd("report", source, "--json"))


def expect_drawn(browser: Browser, sound: int) -> None:
    """The chart holds channel 0's colour and the worst frame's."""
    browser.click(f"#sound-{sound} .worst")
    browser.wait_until(f"""(() => {{
        const canvas = document.querySelector("#sound-{sound} .roll");
        if (!canvas.width) return false;
        const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
        const seen = (name) => {{
            const digits = getComputedStyle(canvas).getPropertyValue(name).slice(1).match(/../g);
            return pixels.includes(parseInt("ff" + digits.reverse().join(""), 16));
        }};
        return seen("--channel0") && seen("--worst");
    }})()""")


def expect_true_sound(browser: Browser, folder: Path, source: Path, sound: int) -> None:
    """The page's own model of the TIA gives the levels of the one that is held against Stella."""
    vcsnd("render", source, "--raw", "--play", sound, "-o", folder / "raw.wav")
    with wave.open(str(folder / "raw.wav")) as reader:
        expected = zlib.adler32(reader.readframes(reader.getnframes()))
    checksum = browser.value(f"""(() => {{
        let [low, high] = [1, 0];
        for (const byte of new Uint8Array(synthesize(panels[{sound}].sound.channels, program.lines).buffer)) {{
            low = (low + byte) % 65521;
            high = (high + low) % 65521;
        }}
        return high * 65536 + low;
    }})()""")
    expect(checksum == expected, f"sound {sound} of {source.name} differs from what render gives")


def check_song(browser: Browser, folder: Path) -> None:
    source = folder / "song.vcsnd"
    vcsnd("import", CORPUS / "songs/silverwoman.ttt", "-o", source)
    page, figures = report(folder, source)
    expect(page.stat().st_size < 500_000, "a song's page is over 500 kB")
    for width in [360, 1200]:
        browser.open(page, width)
        expect_drawn(browser, 0)
        browser.expect_no_trouble()
    song = figures["sounds"][0]
    readout = browser.value("document.querySelector('.readout').textContent")
    expect(readout.startswith(f"frame {song['worst_frame']},"), f"the button misses the worst frame: {readout}")
    expect_true_sound(browser, folder, source, 0)

    browser.click(".sound .play")
    start = browser.value("audio.currentTime")
    browser.wait_until(f"audio.currentTime > {start} && document.querySelector('.sounding') !== null")
    seconds = song["frames"] / browser.value("program.frameRate")
    expect(abs(browser.value("audio.duration") / seconds - 1) < 0.0002, "the sound has the wrong length")
    browser.click(".sound .play")
    browser.wait_until("audio.paused && !document.querySelector('[aria-pressed=true]')")
    browser.expect_no_trouble()
    print(f"a song of {seconds:.0f} s: {page.stat().st_size} bytes")


def check_library(browser: Browser, folder: Path) -> None:
    source = folder / "effects.vcsnd"
    vcsnd("import", CORPUS / "effects/7800basic.bas", "-o", source)
    page, figures = report(folder, source)
    expect(page.stat().st_size < 1_000_000, "the page of 60 effects is over 1 MB")
    browser.open(page, 1200)
    expect(
        browser.value("document.querySelectorAll('.sound').length") == len(figures["sounds"]) == 60,
        "some effects are missing",
    )
    expect_drawn(browser, 59)
    browser.click('.index [data-play="3"]')
    browser.wait_until("audio.ended")
    browser.expect_no_trouble()
    print(f"60 effects: {page.stat().st_size} bytes")


def check_text_and_waveforms(browser: Browser, folder: Path) -> None:
    steps = (
        f"MOVI AUDC, {audc}  MOVI AUDF, {audf}  MOVI AUDV, {1 + audc % 15}  WAIT 3"
        for audc in range(16)
        for audf in [9, 0, 2]
    )
    quoted = json.dumps(MARKUP)
    source = folder / "<b>&amp;.vcsnd"
    source.write_text(f"script waves {{ ; {MARKUP}\n title {quoted} author {quoted}\n" + "\n".join(steps) + "\n}\n")
    browser.open(report(folder, source)[0], 800)
    expect(browser.value("document.title") == source.name, "a file's name did not stay text")
    expect(
        browser.value("document.body.innerText").count(MARKUP) == 3, "a title, an author or a comment did not stay text"
    )
    expect(browser.value("document.images.length") == 0, "markup made an element")
    expect_true_sound(browser, folder, source, 0)
    browser.expect_no_trouble()


def check_controls(browser: Browser, folder: Path) -> None:
    browser.open(report(folder, EXAMPLES / "tune.vcsnd")[0], 700)
    scroller = "document.querySelector('.scroller')"
    browser.click(".scroller")
    browser.wait_until(
        "!audio.paused && document.querySelector('.pin a') && document.querySelector('.pinned') !== null"
    )

    browser.press("Home")
    browser.value(f"{scroller}.scrollLeft = {scroller}.scrollWidth")
    scrolled, start = browser.value(f"[{scroller}.scrollLeft, audio.currentTime]")
    browser.wait_until(f"panels[0].playhead > ({start} + 0.2) * program.frameRate")
    expect(scrolled > 0 and browser.value(f"{scroller}.scrollLeft") == scrolled, "the view snaps back while it plays")

    for key in [" ", "Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"]:
        browser.press(key)
    expect(browser.value("audio.paused && panels[0].playhead === 2"), "the keys do not stop and move the playhead")

    browser.click("summary")
    cents = browser.value(
        "[...document.querySelectorAll('.tuning td:nth-child(2)')].map((cell) => Math.abs(cell.textContent))"
    )
    expect(len(set(cents)) > 1 and cents == sorted(cents, reverse=True), f"the worst notes are not first: {cents}")
    browser.click(".tuning button")
    browser.click(".pin a")
    note = browser.value("document.querySelector('.tuning button').textContent")
    expect(note in browser.value("document.querySelector('.pin').textContent"), "the table pins another note")
    expect(
        browser.value("document.querySelector('tr.pinned:target') !== null"), "a pinned note does not lead to its line"
    )
    expect(browser.value("clock(10786 / program.frameRate, 2)") == "3:00.00", "the clock does not carry")
    browser.expect_no_trouble()


def check_narrow_window_and_paper(browser: Browser, folder: Path) -> None:
    browser.open(report(folder, EXAMPLES / "effects.vcsnd")[0], 360)
    expect(
        browser.value("document.querySelector('.index tbody tr:nth-child(3)').innerText").split()[0] == "2",
        "numbers are hidden",
    )
    browser.expect_no_trouble()
    browser.value("""addEventListener("beforeprint", () => {
        const isDrawn = ({ roll }) => roll.width && roll.getContext("2d").getImageData(0, 0, roll.width, 60).data.some(Boolean);
        window.blank = panels.filter((panel) => !isDrawn(panel)).length;
    })""")
    expect(browser.value("panels.at(-1).isNear") is False, "the last chart is drawn already")
    browser.call("Page.printToPDF")
    expect(browser.value("blank") == 0, "some charts are blank on paper")


def check_first_paint(browser: Browser, folder: Path) -> None:
    """A screenshot taken as the page loads shows the chart. No observer has reported by then."""
    browser.call("Page.enable")
    browser.call("Page.addScriptToEvaluateOnNewDocument", source="IntersectionObserver.prototype.observe = () => {}")
    browser.open(report(folder, EXAMPLES / "tune.vcsnd")[0], 1200)
    expect_drawn(browser, 0)


if __name__ == "__main__":
    with scratch() as scratch_folder, chromium(scratch_folder) as tab:
        check_song(tab, scratch_folder)
        check_library(tab, scratch_folder)
        check_text_and_waveforms(tab, scratch_folder)
        check_controls(tab, scratch_folder)
        check_narrow_window_and_paper(tab, scratch_folder)
        check_first_paint(tab, scratch_folder)
