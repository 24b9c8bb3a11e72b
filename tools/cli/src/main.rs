//! The `clamber` command.

mod animations;
mod files;
mod model;
mod picture;
mod progress;
mod simulate;

use clap::Parser;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

type Failure = Box<dyn std::error::Error>;

/// Character locomotion, with no engine.
#[derive(Debug, Parser)]
#[command(name = "clamber", version)]
enum Command {
    /// Drive a character over a level. With no arguments it tours the built-in course.
    Simulate(Box<simulate::Options>),
    /// Bake clips to an animation set, and print the role detected for each.
    Animations(animations::Options),
}

fn main() -> ExitCode {
    let outcome = parse_arguments().and_then(|command| match command {
        Command::Simulate(options) => simulate::run(&options),
        Command::Animations(options) => animations::run(&options),
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has seen enough.
        Err(error) if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Reports a bad flag in one line, without clap's usage text.
fn parse_arguments() -> Result<Command, Failure> {
    Command::try_parse().map_err(|error| {
        if !error.use_stderr() || error.kind() == clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
            error.exit();
        }
        let text = error.to_string();
        let first_paragraph: Vec<&str> = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
        first_paragraph.join(" ").trim_start_matches("error: ").into()
    })
}
