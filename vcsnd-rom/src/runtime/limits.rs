//! Sounds whose numbers do not fit the byte that the runtime keeps them in.

use super::background::BACKGROUND_NUMBERS;
use vcsnd_core::ir::Module;
use vcsnd_core::{Call, Diagnostic};

pub(crate) fn check_numbers(module: &Module) -> Result<(), Diagnostic> {
    if let Some(late) = module.sounds.iter().skip(BACKGROUND_NUMBERS).find(|sound| sound.background) {
        let message = format!("a background sound must be among the first {BACKGROUND_NUMBERS} sounds");
        return Err(Diagnostic::error(late.span, message).help("move it up"));
    }
    // These keep a number plus 1, so that 0 can mean none.
    let has_backgrounds = module.sounds.iter().any(|sound| sound.background);
    let user = module.settings.calls.contains(&Call::Request).then_some("`calls request`");
    match (user.or(has_backgrounds.then_some("a background sound")), module.startable().get(usize::from(u8::MAX))) {
        (Some(user), Some(extra)) => {
            Err(Diagnostic::error(extra.span, format!("a driver with {user} holds at most {} sounds", u8::MAX)))
        }
        _ => Ok(()),
    }
}
