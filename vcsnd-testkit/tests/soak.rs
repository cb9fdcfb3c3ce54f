//! The first cases of the soak test, so that it cannot go stale.

use vcsnd_testkit::soak::{self, Outcome};

#[test]
fn random_games_agree_with_the_model() {
    let run = |(seed, _)| {
        // A failing test shows this.
        println!("// seed {seed}\n{}", soak::source(seed));
        soak::run(seed)
    };
    let outcomes: Vec<Outcome> = vcsnd_seeds::seeds(48).map(run).collect();
    let refused = outcomes.iter().filter(|outcome| **outcome == Outcome::Refused).count();
    assert!(refused < outcomes.len() / 8, "{outcomes:?}");
}
