//! One sound's section: its figures, the frame of its chart, its tuning and its source.

use super::listing::{link, listing};
use super::overview::verdict;
use super::words::{self, about, count};
use crate::study::{Kind, Line, Note, Place, SoundStudy, Study};
use maud::{Markup, html};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// A tone that is written on more lines links to the first of them.
const MAX_LINKS: usize = 8;

pub fn play_button(sound: &SoundStudy<'_>) -> Markup {
    html! { button.play data-play=(sound.id.index()) aria-pressed="false" aria-label={ "Play " (sound.sound.name) } {} }
}

pub fn section(study: &Study<'_>, sound: &SoundStudy<'_>, source: &[&Line<'_>]) -> Markup {
    let name = &sound.sound.name;
    let credit = sound.sound.author.iter().map(|author| format!("by {author}"));
    let subtitle: Vec<String> = sound.sound.title.iter().cloned().chain(credit).collect();
    let has_hidden_worst = study.line_costs.values().any(|cost| cost.bound_of.contains(&sound.id));
    html! {
        section.sound id={ "sound-" (sound.id.index()) } {
            header {
                (play_button(sound))
                div {
                    h2 { (name) " " small { (subtitle.join(", ")) } (verdict(study, sound)) }
                    p.faint { (facts(study, sound).join(" · ")) }
                }
                nav {
                    button.worst hidden[sound.measures.is_none()] { "Go to the worst frame" }
                    button.zoom-out aria-label="Zoom out" { "−" }
                    button.zoom-in aria-label="Zoom in" { "+" }
                }
            }
            canvas.overview hidden {}
            div.scroller tabindex="0" role="slider" aria-label={ "The playhead of " (name) ", in frames" }
                aria-valuemin="0" aria-valuemax=(sound.frames.len() - 1) aria-valuenow="0" {
                div.track { canvas.roll role="img" aria-label={ "The notes, volumes and cycles of " (name) } {} }
            }
            p.readout.faint {
                "Click the chart to play from there and pin a note. \
                 Keys: arrows, Home and End move, Space plays, and Enter pins."
            }
            p.pin aria-live="polite" {}
            (tuning(study, sound))
            @if let Some(measures) = sound.measures.as_ref().filter(|_| has_hidden_worst) {
                p.faint.aside {
                    "The chart's worst frame takes " (measures.cycles[measures.worst_frame()]) " cycles. With other \
                     inputs or on the other channel, a frame may take " (measures.costs.worst_frame) ": ▲ marks its lines."
                }
            }
            (listing(study, source))
        }
    }
}

fn facts(study: &Study<'_>, sound: &SoundStudy<'_>) -> Vec<String> {
    let mut facts =
        vec![format!("{} {}", sound.kind(), sound.id.index()), words::length(sound.length, study.program.tv())];
    if sound.length.frames().is_none_or(|all| all as usize > sound.frames.len()) {
        facts.push(format!("the first {} frames are shown", sound.frames.len()));
    }
    facts.extend((sound.sound.priority > 0).then(|| format!("priority {}", sound.sound.priority)));
    facts.extend(sound.sound.holds_song.then(|| "holds the song".to_owned()));
    if let Some(measures) = &sound.measures {
        let own = format!("{}{}", about(measures.is_estimate), count(measures.bytes, "byte"));
        facts.push(match study.shared_bytes(sound.id) {
            0 => own,
            shared => format!("{own} of its own and {shared} shared"),
        });
        facts.extend(measures.dynamics.map(|dynamics| {
            format!(
                "dynamics cost {}, with {}",
                count(dynamics.bytes, "byte"),
                count(dynamics.envelopes, "more envelope")
            )
        }));
        let (worst, mean) = (measures.costs.worst_frame, measures.mean_cycles());
        facts.push(format!("at most {worst} cycles ({:.1} scanlines), mean {mean:.0}", worst.scanlines()));
    }
    facts
}

/// A table of the pitches that a sound uses, with the furthest out of tune first.
fn tuning(study: &Study<'_>, sound: &SoundStudy<'_>) -> Markup {
    let pitched = sound.notes_by_kind().into_iter().filter_map(|(kind, notes)| match kind {
        Kind::Pitched { name, cents, tone } => Some((name, *cents, tone, notes)),
        Kind::Noise(_) => None,
    });
    let mut pitched: Vec<_> = pitched.collect();
    pitched.sort_by_key(|(_, cents, ..)| Reverse(cents.unsigned_abs()));
    html! {
        @if let Some((_, furthest, ..)) = pitched.first() {
            details {
                summary.faint {
                    "Tuning: " (count(pitched.len(), "tone")) ", at most "
                    (count(furthest.unsigned_abs().into(), "cent")) " off"
                }
                div.scrolls { table.tuning {
                    thead { tr {
                        th { "note" }
                        @for heading in ["cents", "AUDC", "AUDF", "played"] { th.number { (heading) } }
                        th { "lines" }
                    } }
                    tbody { @for (name, cents, tone, notes) in &pitched { tr {
                        td {
                            button data-frame=(notes[0].start) data-channel=(notes[0].channel.index())
                                title="Pin the first of these in the chart" { (name) }
                        }
                        td.number { (format!("{cents:+}")) }
                        td.number { (tone.audc) }
                        td.number { (tone.audf) }
                        td.number { (notes.len()) }
                        td { (links(study, notes)) }
                    } } }
                } }
            }
        }
    }
}

fn links(study: &Study<'_>, notes: &[&Note]) -> Markup {
    let places: BTreeSet<Place> = notes.iter().filter_map(|note| study.outline.place(note.span)).collect();
    html! {
        @for place in places.iter().take(MAX_LINKS) { (link(*place)) " " }
        @if places.len() > MAX_LINKS { "…" }
    }
}
