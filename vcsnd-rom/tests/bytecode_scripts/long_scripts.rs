//! Random programs of several pages, in which anything may fall on a page's end.

use fastrand::Rng;

const ROUTINES: usize = 3;

fn register(rng: &mut Rng) -> String {
    format!("R{}", rng.u8(..4))
}

fn source(rng: &mut Rng) -> String {
    match rng.u8(..8) {
        0 => "bend".to_owned(),
        1 => "depth".to_owned(),
        _ => register(rng),
    }
}

fn target(rng: &mut Rng) -> String {
    let targets = ["AUDC", "AUDF", "AUDV", "beat", "mood", "R0", "R2"];
    rng.choice(targets).unwrap().to_owned()
}

fn test(rng: &mut Rng) -> String {
    let condition = rng.choice(["EQ", "NE", "LT", "LE", "GT", "GE"]).unwrap();
    match rng.u8(..5) {
        0 => format!("DECT {}", register(rng)),
        1 => format!("ZERT {}", source(rng)),
        2 => format!("CMPI {}, {}, {condition}", source(rng), rng.u8(..)),
        3 => format!("CMPR {}, {}, {condition}", source(rng), source(rng)),
        _ => "FLGT".to_owned(),
    }
}

/// `routine` is the first that the block may call. Routine N has N parameters.
fn plain(rng: &mut Rng, routine: usize) -> String {
    match rng.u8(..12) {
        0 => format!("MOVI AUDV, {}", rng.u8(1..16)),
        1 => format!("MOVI {}, {}", target(rng), rng.u8(..16)),
        2 | 3 => format!("MOVR {}, {}", target(rng), source(rng)),
        4 => format!("ADDI {}, {}", register(rng), rng.u8(..)),
        5 => format!("XORR {}, {}", register(rng), source(rng)),
        6 => format!("TRUNC AUDF, {}", source(rng)),
        7 => format!("LKUP {}, noise, {}", target(rng), source(rng)),
        8 if routine < ROUTINES => {
            let routine = rng.usize(routine..ROUTINES);
            let arguments = (0..routine).map(|_| match rng.bool() {
                true => format!(", {}", source(rng)),
                false => format!(", {}", rng.u8(..)),
            });
            format!("CALL part_{routine}{}", String::from_iter(arguments))
        }
        9 => "WAIT 2".to_owned(),
        _ => "DONE".to_owned(),
    }
}

/// Every jump leads forward, so every frame ends.
fn body(rng: &mut Rng, lines: usize, routine: usize) -> String {
    let mut text = String::new();
    for line in 0..lines {
        let jump = |rng: &mut Rng| {
            let reach = if rng.u8(..6) == 0 { lines } else { 4 };
            format!("GO l{}", (line + rng.usize(1..=reach)).min(lines))
        };
        let mut parts = Vec::new();
        match rng.u8(..40) {
            0 => {
                let choices: usize = if rng.u8(..12) == 0 { 128 } else { 4 };
                parts.push(format!("DONE  MOVR R3, {}", source(rng)));
                parts.push(format!("ANDI R3, {}", choices - 1));
                parts.extend(rng.bool().then(|| "ZERT R1".to_owned()));
                parts.push("ONGO R3".to_owned());
                parts.extend((0..choices).map(|_| jump(rng)));
            }
            1..=12 => {
                parts.extend((0..rng.usize(1..=3)).map(|_| test(rng)));
                parts.push(match rng.bool() {
                    true => jump(rng),
                    false => plain(rng, routine),
                });
            }
            _ => parts.push(plain(rng, routine)),
        }
        text += &format!("l{line}: {}\n", parts.join("  "));
    }
    text + &format!("l{lines}:")
}

pub fn program(rng: &mut Rng) -> String {
    let noise: Vec<String> = (0..256).map(|_| rng.u8(..).to_string()).collect();
    let mut text = format!(
        "input bend in 0..=255 = 0  input depth in 0..=3 = 1  publish beat  publish mood
         table noise {{ {} }}\n",
        noise.join(", ")
    );
    let lines = rng.usize(20..140);
    let long = body(rng, lines, 0);
    text += &format!("script long {{\n{long} DONE GO long }}\n");
    // With no call it may be a unit of its own, which numbers the inputs differently.
    let short = body(rng, 8, ROUTINES);
    text += &format!("script short {{\n{short} DONE }}\n");
    for routine in 0..ROUTINES {
        let parameters = ["a", "b"][..routine].join(", ");
        let (lines, end) = (rng.usize(1..30), rng.choice(["RET", "RETF"]).unwrap());
        let body = body(rng, lines, routine + 1);
        text += &format!("routine part_{routine}({parameters}) {{\n{body} {end} }}\n");
    }
    text
}
