//! `nqueens check`.

pub const EXAMPLES: &str = "Example:\n  nqueens check";

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
