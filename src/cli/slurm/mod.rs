//! `nqueens slurm`: a job array for the unfinished shards, and a merge that waits for it.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::options::Counting;
use super::output::{OutputFile, Stdout};
use super::progress::When;
use super::{arguments, notices, status, values, words};
use crate::run::checkpoint::Account;
use crate::run::{Job, Plan, Request};
use crate::work::Device;

pub const EXAMPLES: &str = "Examples:
  nqueens slurm 26 --shards 100 --dir q26 -t 16 -- --partition=long --time=4:00:00
  nqueens slurm 26 --shards 100 --dir q26 --route 2     confirms the count
  nqueens slurm 26 --shards 100 --dir q26 --dry-run";

/// By default, Slurm allows no array index above this.
const ARRAY: u32 = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// The size, from 1 to 32
    #[arg(value_parser = values::size, allow_negative_numbers = true)]
    n: u32,

    /// The number of shards, each a task of the array
    #[arg(long, value_name = "K", value_parser = values::within("a number of shards", 1..=u32::MAX), allow_negative_numbers = true)]
    shards: u32,

    /// A folder that all nodes share, for the results
    #[arg(long)]
    dir: PathBuf,

    /// Print the scripts, and submit nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    counting: Counting,

    /// `never` keeps progress out of the tasks' logs
    #[arg(
        long,
        value_name = "WHEN",
        default_value = "always",
        ignore_case = true,
        hide_short_help = true
    )]
    progress: When,

    /// Passed on to sbatch
    #[arg(last = true, value_name = "SBATCH")]
    sbatch: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<()> {
    let request = Request { stored: true, ..args.counting.count(args.n)?.request()? };
    let dir = std::path::absolute(&args.dir)?;
    let account = account(&request, &dir)?;
    let (job, missing) = (account.plan.job, account.missing_shards(args.shards));
    if !args.dry_run {
        fs::create_dir_all(&dir).with_context(|| format!("cannot create {dir:?}"))?;
        OutputFile::check(&dir.join("count.txt"))?;
    }
    let program = env::current_exe()?;
    let program = shlex::try_quote(program.to_str().context("the program's path is not UTF-8")?)?;
    let submitter = Submitter { args, dir: &dir };

    let (task, mut arrays) = (task_script(args, &request, &job, &program), Vec::new());
    for shards in missing.chunk_by(|a, b| (a - 1) / ARRAY == (b - 1) / ARRAY) {
        let base = (shards[0] - 1) / ARRAY * ARRAY;
        let indexes = words::ranges(&Vec::from_iter(shards.iter().map(|shard| shard - base)));
        let mut options = vec![
            format!("--array={indexes}"),
            log_option(&dir, "task", "%A-%a")?,
            "--requeue".into(),
        ];
        options
            .extend(request.resources.threads.map(|threads| format!("--cpus-per-task={threads}")));
        arrays.push(submitter.submit(options, &task, Some(base))?);
    }
    // The merge also runs after a failure, to say what is missing.
    let mut options = vec![log_option(&dir, "merge", "%j")?];
    options.extend(
        (!arrays.is_empty()).then(|| format!("--dependency=afterany:{}", arrays.join(":"))),
    );
    let merge =
        format!("#!/bin/sh\ncount=$({program} merge .) && echo \"$count\" | tee count.txt\n");
    let merge = submitter.submit(options, &merge, None)?;
    if !args.dry_run {
        say!(
            "submitted {} of {}; job {merge} then writes {:?}",
            missing.len(),
            words::counted(args.shards as usize, "shard"),
            dir.join("count.txt")
        );
    }
    Ok(())
}

/// What the folder holds of the requested job, which goes on with the files' method and split.
fn account(request: &Request, dir: &Path) -> Result<Account> {
    let accounts =
        if dir.is_dir() { status::collect(&[dir.to_owned()])?.accounts } else { Vec::new() };
    if let Some(found) = accounts.first().map(|account| account.plan.job.problem) {
        ensure!(
            found == request.problem,
            "{dir:?} holds checkpoints of `nqueens {}`; choose another folder",
            arguments::of_problem(&found)
        );
    }
    if let Some(account) =
        accounts.into_iter().find(|account| account.plan.job.route == request.route)
    {
        let found = account.plan.job;
        ensure!(
            found == request.job_after(&found),
            "{dir:?} holds checkpoints of `nqueens {}`; choose another folder",
            arguments::of_job(&found)
        );
        return Ok(account);
    }
    // This machine's memory says nothing of the nodes'.
    let plan = if request.resources.memory.is_some() {
        notices::plan(request)?
    } else {
        Plan::new(request.job())
    };
    Ok(Account::new(plan))
}

/// Slurm reads the whole path of a log as a pattern, and a backslash anywhere in it turns every
/// `%` into plain text. In such a folder the jobs of one kind share a log.
fn log_option(dir: &Path, kind: &str, numbers: &str) -> Result<String> {
    let dir = dir.to_str().context("the folder's path is not UTF-8")?;
    Ok(if dir.contains('\\') {
        format!("--output={}/{kind}-all.log", dir.replace('\\', r"\\"))
    } else {
        format!("--output={}/{kind}-{numbers}.log", dir.replace('%', "%%"))
    })
}

fn task_script(args: &Args, request: &Request, job: &Job, program: &str) -> String {
    let resources = &request.resources;
    let threads = resources
        .threads
        .map_or_else(|| "\"$SLURM_CPUS_ON_NODE\"".into(), |threads| threads.to_string());
    let arguments = arguments::of_job(job);
    let progress = if args.progress == When::Never { "never" } else { "always" };
    let mut count =
        format!("{program} count {arguments} --threads {threads} --time --progress {progress}");
    count.extend(resources.simd.map(|simd| format!(" --simd {simd}")));
    count.extend(resources.memory.map(|bytes| format!(" --memory {bytes}")));
    count.extend((resources.device == Device::Gpu).then_some(" --device gpu"));
    // The program's path goes in last, so that nothing in it is taken for a placeholder.
    let script = include_str!("task.sh").replace("@SHARDS@", &args.shards.to_string());
    script.replace("@ROUTE@", &job.route.to_string()).replace("@COUNT@", &count)
}

struct Submitter<'a> {
    args: &'a Args,
    dir: &'a Path,
}

impl Submitter<'_> {
    /// Hands a script to sbatch, and returns the job's number. No shell sees the folder's name or
    /// the user's options.
    fn submit(&self, options: Vec<String>, script: &str, argument: Option<u32>) -> Result<String> {
        let mut chdir = OsString::from("--chdir=");
        chdir.push(self.dir);
        let name = format!("--job-name=nqueens-{}", self.args.n);
        let mut arguments =
            vec!["--parsable".into(), "--open-mode=append".into(), name.into(), chdir];
        arguments.extend(
            options.into_iter().map(OsString::from).chain(self.args.sbatch.iter().cloned()),
        );
        arguments.push("/dev/stdin".into());
        arguments.extend(argument.map(|number| number.to_string().into()));
        if self.args.dry_run {
            let words = Vec::from_iter(arguments.iter().map(|argument| argument.to_string_lossy()));
            let command = shlex::try_join(words.iter().map(AsRef::as_ref))?;
            Stdout::new().finish_with(
                format!("sbatch {command} <<'SCRIPT'\n{script}SCRIPT\n\n").as_bytes(),
            )?;
            return Ok("JOB".into());
        }
        let mut sbatch = Command::new("sbatch");
        let sbatch = sbatch
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut sbatch =
            sbatch.spawn().context("cannot run sbatch, which submits to Slurm (try --dry-run)")?;
        // If sbatch stops reading, its own message says why.
        let _ = sbatch.stdin.take().expect("the input is piped").write_all(script.as_bytes());
        let output = sbatch.wait_with_output()?;
        let message =
            Vec::from_iter(String::from_utf8_lossy(&output.stderr).lines().map(str::to_owned))
                .join("; ");
        ensure!(output.status.success(), "sbatch refused the job: {message}");
        if !message.is_empty() {
            say!("{message}");
        }
        // With --parsable it prints `job` or `job;cluster`.
        Ok(String::from_utf8_lossy(&output.stdout)
            .trim()
            .split(';')
            .next()
            .unwrap_or_default()
            .to_owned())
    }
}
