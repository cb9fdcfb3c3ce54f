//! The report as one web page that needs no other file.

use super::html::{Html, html};
use super::listing::listing;
use super::notes::Kind;
use super::outline::Line;
use super::study::{SoundStudy, Study};
use super::{charts, memory};
use crate::{count, time};
use std::collections::BTreeMap;
use std::path::Path;
use vcsnd_audio::Length;
use vcsnd_core::SoundId;

const STYLE: &str = include_str!("../assets/page.css");
const SCRIPT: &str =
    concat!(include_str!("../assets/tia.js"), include_str!("../assets/chart.js"), include_str!("../assets/page.js"));

#[doc(hidden)]
pub fn page(study: &Study<'_>) -> String {
    let mut owned: BTreeMap<Option<SoundId>, Vec<&Line<'_>>> = BTreeMap::new();
    for line in &study.lines {
        owned.entry(line.owner).or_default().push(line);
    }
    let source_of = |owner| listing(study, owned.get(&owner).map_or(&[], Vec::as_slice));
    let sounds = study.sounds.iter().map(|sound| section(study, sound, source_of(Some(sound.id))));
    let shared = Some(source_of(None)).filter(|source| !source.0.is_empty());
    let shared = shared.map(|source| html!("<section><h2>Shared source</h2>{source}</section>", source = source));
    let misses = study.misses.iter().map(|miss| html!("<p class=over>Over budget: {miss}.</p>", miss = miss));

    let memory = html!("<section><h2>Memory</h2>{maps}</section>", maps = memory::maps(study.costs));
    let sections: Html = match study.sounds.len() {
        1 => sounds.chain([memory]).collect(),
        _ => [index(study), memory].into_iter().chain(sounds).collect(),
    };

    let page = html!(
        r#"<!doctype html>
<html lang=en>
<meta charset=utf-8>
<meta name=viewport content="width=device-width, initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; media-src blob:">
<title>{title}</title>
<style>{style}</style>
<h1>{title}</h1>
<p class=faint>{sound_count} for {tv}, on the {backend} back end of vcsnd {version}</p>
{misses}{totals}
{sections}{shared}
<p class="faint footnote">Each chart shows one sound alone, with its inputs at their first values. Cycles include the JSR and the RTS, and
hold at any address. In the source, red marks the lines of the worst frame. A song is packed as a whole, so its lines show
an estimated share of its bytes, and the longest update that starts one of their notes.</p>
<audio></audio>
<script type=application/json id=data>{data}</script>
<script>{script}</script>
"#,
        title = title(study),
        style = Html(STYLE.to_owned()),
        sound_count = count(study.sounds.len(), "sound"),
        tv = study.program.tv().name().to_uppercase(),
        backend = study.costs.backend,
        version = env!("CARGO_PKG_VERSION"),
        misses = misses.collect::<Html>(),
        totals = totals(study),
        sections = sections,
        shared = shared.unwrap_or_default(),
        data = Html(charts::data(study)),
        script = Html(SCRIPT.to_owned()),
    );
    page.0
}

fn title(study: &Study<'_>) -> String {
    let names = study.sources.files().map(|file| {
        let path = Path::new(study.sources.name(file));
        path.file_name().unwrap_or_default().to_string_lossy()
    });
    names.collect::<Vec<_>>().join(", ")
}

fn totals(study: &Study<'_>) -> Html {
    let costs = study.costs;
    let total = |label: &str, figure: String, detail: String| {
        html!(
            "<div><dt>{label}<dd><b>{figure}</b><small>{detail}</small></div>",
            label = label,
            figure = figure,
            detail = detail,
        )
    };
    let rom = costs.banks.iter().map(|bank| bank.used).sum();
    let worst = costs.worst_frame;
    let mut totals = vec![
        total("ROM", count(rom, "byte"), format!("driver and sounds, in {}", count(costs.banks.len(), "bank"))),
        total("RAM", count(costs.ram, "byte"), format!("and {} scratch, {} stack", costs.scratch, costs.stack)),
        total("Worst frame", format!("{worst} cycles"), format!("{:.1} scanlines, proven", worst.scanlines())),
    ];
    totals.extend(study.program.module().settings.budget.map(|budget| {
        let margin = if worst > budget { "too few" } else { "to spare" };
        total("Budget", format!("{budget} cycles"), format!("{} {margin}", budget.0.abs_diff(worst.0)))
    }));
    html!("<dl class=totals>{totals}</dl>", totals = totals.into_iter().collect::<Html>())
}

fn play_button(sound: &SoundStudy<'_>) -> Html {
    html!(
        r#"<button class=play data-play={number} aria-pressed=false aria-label="Play {name}"></button>"#,
        number = sound.id.index(),
        name = sound.sound.name,
    )
}

fn length(study: &Study<'_>, sound: &SoundStudy<'_>) -> String {
    let duration = |frames: u32| match f64::from(frames) / study.program.tv().frame_rate() {
        seconds @ ..60.0 => format!("{seconds:.2} s"),
        seconds => format!("{} min {} s", seconds as u32 / 60, seconds as u32 % 60),
    };
    match sound.length {
        Length::Ends(frames) => duration(frames),
        Length::Loops(frames) => duration(frames) + ", loops",
        _ => "endless".to_owned(),
    }
}

fn index(study: &Study<'_>) -> Html {
    let longest = study.sounds.iter().map(|sound| sound.costs.worst_frame.0).fold(1, u32::max);
    let rows = study.sounds.iter().map(|sound| {
        html!(
            r##"<tr><td>{button}<td class=number>{number}<td><a href="#sound-{number}">{name}</a><td>{kind}<td>{length}
<td class=number>{bank}<td class=number>{bytes}<td class=number>{cycles}<td><div class=gauge style="width:{percent}%"></div>"##,
            button = play_button(sound),
            number = sound.id.index(),
            name = sound.sound.name,
            kind = sound.kind(),
            length = length(study, sound),
            bank = sound.costs.bank,
            bytes = sound.bytes,
            cycles = sound.costs.worst_frame,
            percent = u64::from(sound.costs.worst_frame.0) * 100 / u64::from(longest),
        )
    });
    html!(
        "<section><h2>Sounds</h2><div class=scrolls><table class=index><thead><tr><th><th class=number>number<th>name<th>kind<th>length
<th class=number>bank<th class=number>bytes<th class=number>cycles<th>worst frame alone<tbody>{rows}</table></div></section>",
        rows = rows.collect::<Html>(),
    )
}

fn section(study: &Study<'_>, sound: &SoundStudy<'_>, source: Html) -> Html {
    let credit = sound.sound.author.iter().map(|author| format!("by {author}"));
    let subtitle: Vec<String> = sound.sound.title.iter().cloned().chain(credit).collect();
    let mut facts = vec![sound.kind().to_owned(), length(study, sound)];
    if sound.length.frames().is_none_or(|all| all as usize > sound.frames.len()) {
        facts.push(format!("the first {} frames are shown", sound.frames.len()));
    }
    facts.extend((sound.sound.priority > 0).then(|| format!("priority {}", sound.sound.priority)));
    facts.push(count(sound.bytes, "byte"));
    facts.push(format!("at most {}, mean {:.0}", time(sound.costs.worst_frame), sound.mean_cycles()));

    html!(
        r#"<section class=sound id=sound-{number}>
<header>{button}<div><h2>{name} <small>{subtitle}</small></h2><p class=faint>{facts}</p></div>
<nav><button class=worst>Go to the worst frame</button>
<button class=zoom-out aria-label="Zoom out">−</button><button class=zoom-in aria-label="Zoom in">+</button></nav></header>
<canvas class=overview hidden></canvas>
<div class=scroller tabindex=0><div class=track>
<canvas class=roll role=img aria-label="The notes, volumes and cycles of {name}"></canvas></div></div>
<p class="readout faint">Point at the chart for a frame's details, and click to play from there.</p>
{tuning}{source}</section>
"#,
        number = sound.id.index(),
        button = play_button(sound),
        name = sound.sound.name,
        subtitle = subtitle.join(", "),
        facts = facts.join(" · "),
        tuning = tuning(sound),
        source = source,
    )
}

/// A table of the pitches that a sound uses, from the highest down.
fn tuning(sound: &SoundStudy<'_>) -> Html {
    let pitched = sound.tally().into_iter().rev().filter_map(|(kind, times)| match kind {
        Kind::Pitched { name, cents, tone } => Some((name, *cents, tone, times)),
        Kind::Noise(_) => None,
    });
    let pitched: Vec<_> = pitched.collect();
    let Some(furthest) = pitched.iter().map(|(_, cents, ..)| cents.unsigned_abs()).max() else {
        return Html::default();
    };
    let rows = pitched.iter().map(|(name, cents, tone, times)| {
        html!(
            "<tr><td>{name}<td>{cents}<td>{audc}<td>{audf}<td>{times}",
            name = name,
            cents = format!("{cents:+}"),
            audc = tone.audc,
            audf = tone.audf,
            times = times,
        )
    });
    html!(
        "<details><summary class=faint>Tuning: {tones}, at most {furthest} off</summary>
<table class=tuning><thead><tr><th>note<th>cents<th>AUDC<th>AUDF<th>played<tbody>{rows}</table></details>",
        tones = count(pitched.len(), "tone"),
        furthest = count(furthest.into(), "cent"),
        rows = rows.collect::<Html>(),
    )
}
