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
    /// Prints each command, and runs none.
    pub dry_run: bool,
}

impl Sbatch<'_> {
    /// The user's options come after `options`, and so override them.
    pub fn submit(
        &self,
        options: Vec<String>,
        script: &str,
        argument: Option<u32>,
    ) -> Result<JobId> {
        let mut chdir = OsString::from("--chdir=");
        chdir.push(self.dir);
        let name = format!("--job-name=nqueens-{}", self.n);
        let mut arguments =
            vec!["--parsable".into(), "--open-mode=append".into(), name.into(), chdir];
        arguments.extend(options.into_iter().map(OsString::from));
        arguments.extend(self.passed.options.iter().cloned());
        arguments.push("/dev/stdin".into());
        arguments.extend(argument.map(|number| number.to_string().into()));
        if self.dry_run {
            let words = Vec::from_iter(arguments.iter().map(|argument| argument.to_string_lossy()));
            let command = shlex::try_join(words.iter().map(AsRef::as_ref))?;
            Stdout::new().finish_with(
                format!("sbatch {command} <<'SCRIPT'\n{script}SCRIPT\n\n").as_bytes(),
            )?;
            return Ok(JobId { number: "JOB".into(), cluster: None });
        }
        let mut sbatch = Command::new("sbatch");
        // That variable would make an array of the merge.
        sbatch.args(arguments).env_remove("SBATCH_ARRAY_INX");
        sbatch.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut sbatch =
            sbatch.spawn().context("cannot run sbatch, which submits to Slurm (try --dry-run)")?;
        // If sbatch stops reading, its own message says why.
        let _ = sbatch.stdin.take().expect("the input is piped").write_all(script.as_bytes());
        let output = sbatch.wait_with_output()?;
        let message = complaint(&output);
        ensure!(output.status.success(), "sbatch refused the job: {message}");
        if !message.is_empty() {
            say!("{message}");
        }
        // With --parsable it prints `job` or `job;cluster`, after anything that a site adds.
        let printed = String::from_utf8_lossy(&output.stdout);
        let mut fields =
            printed.trim().lines().last().unwrap_or_default().split(';').map(String::from);
        let number = fields.next().filter(|number| number.parse::<u64>().is_ok());
        let number =
            number.context("sbatch did not say the job's number, so look for it with squeue")?;
        Ok(JobId { number, cluster: fields.next() })
    }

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

/// A command's standard error, as one line.
pub fn complaint(output: &Output) -> String {
    Vec::from_iter(String::from_utf8_lossy(&output.stderr).lines()).join("; ")
}
