//! Soaks a character among rapier's dynamic bodies, and exits with 1 on any fault. Its argument is the number of seeds.

#[path = "../tests/rapier/junk.rs"]
mod junk;

use std::process::ExitCode;

const SECONDS: f32 = 120.0;

fn main() -> Result<ExitCode, std::num::ParseIntError> {
    let seeds = std::env::args().nth(1).map_or(Ok(10), |seeds| seeds.parse())?;
    let mut count = 0;
    for (seed, hz) in (1..=seeds).flat_map(|seed| [30.0, 60.0, 144.0].map(|hz| (seed, hz))) {
        for fault in junk::soak(seed, hz, SECONDS) {
            println!("seed {seed}, {hz} Hz: {fault}");
            count += 1;
        }
    }
    println!("{count} faults in {} minutes", 3.0 * seeds as f32 * SECONDS / 60.0);
    Ok(ExitCode::from(u8::from(count > 0)))
}
