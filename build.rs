//! Notes the compiler and the commit, which checkpoints and the results of `nqueens scale` name.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// What the binary is built from.
const SOURCES: [&str; 4] = ["src", "build.rs", "Cargo.toml", "Cargo.lock"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_CHECKPOINT").is_none() {
        return;
    }
    if let Some(compiler) = env::var("RUSTC").ok().and_then(|rustc| output(&rustc, &["-V"])) {
        println!("cargo::rustc-env=NQUEENS_COMPILER={compiler}");
    }
    // An unpacked archive can lie inside another project's repository, so git is asked only here.
    let commit = if Path::new(".git").exists() { checked_out_commit() } else { packaged_commit() };
    if let Some(commit) = commit {
        println!("cargo::rustc-env=NQUEENS_COMMIT={commit}");
    }
}

fn checked_out_commit() -> Option<String> {
    let git = |arguments: &[&str]| output("git", &[&["--no-optional-locks"], arguments].concat());
    let branch = git(&["rev-parse", "--symbolic-full-name", "HEAD"])?;
    let heads = ["HEAD", "logs/HEAD", &branch].map(|name| git(&["rev-parse", "--git-path", name]));
    // Cargo would take a missing file as changed at every build.
    let watched = heads.iter().flatten().map(String::as_str).chain(SOURCES);
    for path in watched.filter(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={path}");
    }
    let changes = git(&[&["status", "--porcelain", "--"], &SOURCES[..]].concat())?;
    name(&git(&["rev-parse", "HEAD"])?, !changes.is_empty())
}

/// `cargo package` leaves the commit in the archive.
fn packaged_commit() -> Option<String> {
    let note = fs::read_to_string(".cargo_vcs_info.json").ok()?;
    let hash = note.split('"').skip_while(|&word| word != "sha1").nth(2)?;
    name(hash, note.contains("\"dirty\": true"))
}

fn name(hash: &str, modified: bool) -> Option<String> {
    Some(format!("{}{}", hash.get(..12)?, if modified { "-modified" } else { "" }))
}

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}
