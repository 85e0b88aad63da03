//! `hookwright completions`, `man` and `schema`: files made from the program's own definitions.

use std::io::{self, Write};

use clap::CommandFactory;

use crate::cli::{Cli, Status};
use crate::terminal;

#[derive(Debug, clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

pub fn completions(args: Completions) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "hookwright", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Status::Holds)
}

#[derive(Debug, clap::Args)]
pub struct Man {
    /// Write a page for each command into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<std::path::PathBuf>,
}

pub fn man(args: Man) -> anyhow::Result<Status> {
    match args.out {
        Some(folder) => {
            std::fs::create_dir_all(&folder)?;
            clap_mangen::generate_to(Cli::command(), folder)?;
        }
        None => clap_mangen::Man::new(Cli::command()).render(&mut io::stdout())?,
    }
    Ok(Status::Holds)
}

pub fn schema() -> anyhow::Result<Status> {
    terminal::print_json(&hookwright_rules::format::schema())?;
    Ok(Status::Holds)
}
