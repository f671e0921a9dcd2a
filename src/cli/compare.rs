//! `nqueens compare`.

pub const EXAMPLES: &str = "Example:\n  nqueens compare";

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
