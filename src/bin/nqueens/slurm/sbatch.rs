//! Hands scripts to sbatch. No shell sees the folder's name or the user's options.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::passed::Passed;
use crate::output::Stdout;

#[derive(Clone, Serialize, Deserialize)]
pub struct JobId {
    pub number: String,
    pub cluster: Option<String>,
}

pub struct Sbatch<'a> {
    pub n: u32,
    pub dir: &'a Path,
    pub passed: &'a Passed,
    /// Whether to print each command in place of running it.
    pub dry_run: bool,
}

impl Sbatch<'_> {
    /// Submits a script. The user's options come after `options`, and so override them.
    pub fn submit(
        &self,
        options: Vec<String>,
        script: &str,
        script_argument: Option<u32>,
    ) -> Result<JobId> {
        let mut chdir = OsString::from("--chdir=");
        chdir.push(self.dir);
        let mut arguments = vec![
            "--parsable".into(),
            "--open-mode=append".into(),
            format!("--job-name=nqueens-{}", self.n).into(),
            chdir,
            // A script runs on one node. Slurm would spread a request such as --gpus=4 over several.
            "--nodes=1".into(),
        ];
        arguments.extend(options.into_iter().map(OsString::from));
        arguments.extend(self.passed.options.iter().cloned());
        arguments.push("/dev/stdin".into());
        arguments.extend(script_argument.map(|number| number.to_string().into()));
        if self.dry_run { print(&arguments, script) } else { run(&arguments, script) }
    }

    /// The option that names a job's log.
    ///
    /// Slurm reads the whole path of a log as a pattern, and a backslash anywhere in it turns every
    /// `%` into plain text. In such a folder the jobs of one kind share a log.
    pub fn log_option(&self, kind: &str, numbers: &str) -> Result<String> {
        let dir = self.dir.to_str().context("the folder's path is not UTF-8")?;
        Ok(if dir.contains('\\') {
            format!("--output={}/{kind}-all.log", dir.replace('\\', r"\\"))
        } else {
            format!("--output={}/{kind}-{numbers}.log", dir.replace('%', "%%"))
        })
    }
}

fn print(arguments: &[OsString], script: &str) -> Result<JobId> {
    let arguments = Vec::from_iter(arguments.iter().map(|argument| argument.to_string_lossy()));
    let arguments = shlex::try_join(arguments.iter().map(AsRef::as_ref))?;
    let command = format!("sbatch {arguments} <<'SCRIPT'\n{script}SCRIPT\n\n");
    Stdout::new().finish_with(command.as_bytes())?;
    Ok(JobId { number: "JOB".into(), cluster: None })
}

fn run(arguments: &[OsString], script: &str) -> Result<JobId> {
    let mut sbatch = Command::new("sbatch")
        .args(arguments)
        // This variable would make an array of the merge.
        .env_remove("SBATCH_ARRAY_INX")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot run sbatch, which submits to Slurm (try --dry-run)")?;
    // If sbatch stops reading, its own message says why.
    let _ = sbatch.stdin.take().expect("the input is piped").write_all(script.as_bytes());
    let output = sbatch.wait_with_output()?;
    let message = complaint(&output);
    ensure!(output.status.success(), "sbatch refused the job: {message}");
    if !message.is_empty() {
        say!("{message}");
    }
    // With --parsable, sbatch prints `job` or `job;cluster`, after anything that a site adds.
    let printed = String::from_utf8_lossy(&output.stdout);
    let mut fields = printed.trim().lines().last().unwrap_or_default().split(';');
    let number = fields.next().unwrap_or_default();
    ensure!(
        number.parse::<u64>().is_ok(),
        "sbatch did not say the job's number, so look for it with squeue"
    );
    Ok(JobId { number: number.into(), cluster: fields.next().map(String::from) })
}

/// A command's standard error, as one line.
pub fn complaint(output: &Output) -> String {
    Vec::from_iter(String::from_utf8_lossy(&output.stderr).lines()).join("; ")
}
