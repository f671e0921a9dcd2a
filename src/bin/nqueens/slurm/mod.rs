//! `nqueens slurm`: a job array for the unfinished shards, and a merge that waits for it.

mod passed;
mod queue;
mod sbatch;
mod scripts;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use nqueens::checkpoint::{Account, Collection};
use nqueens::{Count, Device, Job, Resources};

use self::passed::Passed;
use self::queue::{Array, JobList, Live, Submitted};
use self::sbatch::Sbatch;
use crate::commands::status;
use crate::options::{Counting, arguments, values};
use crate::output::watch::When;
use crate::output::{OutputFile, words};

/// By default, Slurm allows no array index above this.
const ARRAY: u32 = 1000;

#[derive(clap::Args)]
#[command(after_long_help = "Examples:
  nqueens slurm 26 --shards 100 --dir q26 -t 16 -- --partition=long --time=4:00:00
  nqueens slurm 26 --shards 100 --dir q26 --route 2     confirms the count
  nqueens slurm 26 --shards 100 --dir q26 --dry-run")]
pub struct Args {
    /// The size, from 1 to 32
    #[arg(value_parser = values::size)]
    n: u32,

    /// The number of shards, each a task of the array
    #[arg(long, value_name = "K", value_parser = values::within("a number of shards", 1..=u32::MAX))]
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
    #[arg(long, value_name = "WHEN", default_value = "always", hide_short_help = true)]
    progress: When,

    /// Passed on to sbatch
    #[arg(last = true, value_name = "SBATCH")]
    sbatch: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<()> {
    let count = args.counting.count(args.n)?.shard(1, args.shards);
    let resources = args.counting.machine.resources();
    let needs_gpu = resources.device == Device::Gpu;
    let (passed, dir) = (Passed::new(&args.sbatch, needs_gpu)?, std::path::absolute(&args.dir)?);
    // What cannot work is refused before the folder is made.
    let (mut account, others) = account(&count, &dir)?;
    // This machine's memory says nothing of the nodes'. On a cluster, a search is no way out.
    if let Some(bytes) = resources.memory.filter(|_| !needs_gpu) {
        account.check_memory(bytes).context("raise --memory")?;
    }
    let (list, live) = if args.dry_run {
        (None, queue::live(&dir)?)
    } else {
        fs::create_dir_all(&dir).with_context(|| format!("cannot create {dir:?}"))?;
        OutputFile::check(&dir.join("count.txt"))?;
        JobList::open(&dir).map(|(list, live)| (Some(list), live))?
    };
    let job = *account.job();
    if list.is_some() && account.files().len() > 0 {
        // A task may have finished its shard, and left the queue, since the files were read.
        let mut accounts = Collection::of(std::slice::from_ref(&dir))?.accounts.into_iter();
        account = accounts.find(|account| *account.job() == job).unwrap_or(account);
    }
    let queued = queued_shards(&live, &job, args.shards)?;
    let mut missing = account.missing_shards(args.shards);
    missing.retain(|shard| !queued.contains(shard));

    let sbatch = Sbatch { n: args.n, dir: &dir, passed: &passed, dry_run: args.dry_run };
    let mut submission = Submission { args, job, sbatch, list, live, told: Vec::new() };
    if !queued.is_empty() {
        let queued = words::ranges(&Vec::from_iter(queued));
        submission.told.push(format!("already queued or running: shards {queued}"));
    }
    let is_taken = |&shard: &u32| {
        others.contains(&dir.join(scripts::file_name(&job, &shard.to_string(), args.shards)))
    };
    let taken = Vec::from_iter(missing.iter().copied().filter(is_taken));
    let submitted = submission.submit(&resources, &missing, &taken);
    let told = submission.told.join("; ");
    if submitted.is_err() && !told.is_empty() && !args.dry_run {
        return submitted
            .context(format!("{told}; the same command submits the rest, which failed"));
    }
    if submitted.is_ok() && !args.dry_run && !passed.quiet {
        say!("{told}");
    }
    submitted
}

/// What the folder holds of the requested job, which goes on with the pieces that are furthest.
/// The folder's other checkpoints are returned too.
fn account(count: &Count, dir: &Path) -> Result<(Account, BTreeSet<PathBuf>)> {
    let mut accounts = if dir.is_dir() {
        status::warn(Collection::of(&[dir.to_owned()])?).accounts
    } else {
        Vec::new()
    };
    let taken = |arguments| {
        format!("{dir:?} holds checkpoints of `nqueens {arguments}`; choose another folder")
    };
    let empty = Account::empty(count)?;
    if let Some(found) = accounts.first().map(|account| account.job().problem) {
        ensure!(found == empty.job().problem, taken(arguments::of_problem(&found)));
    }
    let begun = accounts.iter().position(|account| count.can_continue(account.job()));
    let rival = accounts.iter().find(|account| account.job().route == empty.job().route);
    let account = match (begun, rival) {
        (Some(index), _) => accounts.remove(index),
        (None, Some(rival)) => bail!(taken(arguments::with_edition(rival.job()))),
        (None, None) => empty,
    };
    Ok((account, accounts.iter().flat_map(Account::files).map(Path::to_owned).collect()))
}

/// The shards of a job that are queued or running.
fn queued_shards(live: &[Live], job: &Job, shards: u32) -> Result<BTreeSet<u32>> {
    let mut queued = BTreeSet::new();
    for Live { job: Submitted { id, problem, array }, indexes } in live {
        let is_ours = *problem == arguments::of_problem(&job.problem);
        match array {
            Some(array) if is_ours && array.route != job.route as u8 => {}
            Some(array) if array.job == arguments::of_job(job) && array.shards == shards => {
                queued.extend(indexes.iter().map(|index| array.base + index));
            }
            Some(Array { job, shards, .. }) => bail!(
                "job {} is still at work in that folder, on `nqueens slurm {job} --shards {shards}`; repeat that, or cancel it",
                id.number
            ),
            None => {}
        }
    }
    Ok(queued)
}

struct Submission<'a> {
    args: &'a Args,
    job: Job,
    sbatch: Sbatch<'a>,
    /// A dry run has none.
    list: Option<JobList>,
    live: Vec<Live>,
    /// What has been done, for the user.
    told: Vec<String>,
}

impl Submission<'_> {
    fn submit(&mut self, resources: &Resources, missing: &[u32], taken: &[u32]) -> Result<()> {
        let (of, job, passed) = (self.args.shards, self.job, self.sbatch.passed);
        let program = env::current_exe()?;
        let program =
            shlex::try_quote(program.to_str().context("the program's path is not UTF-8")?)?;
        let task = scripts::task(&program, &job, (of, taken), resources, self.args.progress);
        let dependency = passed.dependency.as_ref().map(|jobs| format!("--dependency={jobs}"));
        for shards in missing.chunk_by(|a, b| (a - 1) / ARRAY == (b - 1) / ARRAY) {
            let base = (shards[0] - 1) / ARRAY * ARRAY;
            let indexes = Vec::from_iter(shards.iter().map(|shard| shard - base));
            let mut options = vec![
                format!("--array={}{}", words::ranges(&indexes), passed.throttle),
                self.sbatch.log_option("task", "%A-%a")?,
                "--requeue".into(),
            ];
            options.extend(scripts::requests(resources, passed));
            options.extend(dependency.clone());
            let id = self.sbatch.submit(options, &task, Some(base))?;
            let shards = words::ranges(shards);
            self.told.push(format!("submitted shards {shards} of {of} as job {}", id.number));
            let array =
                Array { job: arguments::of_job(&job), route: job.route as u8, shards: of, base };
            self.remember(id, Some(array))?;
        }

        // A merge waits for every array before it. It runs after a failure too, to say what is missing.
        if self.live.last().is_none_or(|last| last.job.array.is_some()) {
            let arrays = self.live.iter().filter(|live| live.job.array.is_some());
            let arrays = Vec::from_iter(arrays.map(|live| &*live.job.id.number)).join(":");
            let wait = (!arrays.is_empty()).then(|| format!("--dependency=afterany:{arrays}"));
            let mut options = vec![self.sbatch.log_option("merge", "%j")?];
            options.extend(wait.or(dependency));
            let id = self.sbatch.submit(options, &scripts::merge(&program), None)?;
            self.remember(id, None)?;
        }
        let merge = &self.live.last().expect("the last job is a merge").job.id.number;
        self.told.push(format!("job {merge} writes {:?}", self.sbatch.dir.join("count.txt")));
        Ok(())
    }

    fn remember(&mut self, id: sbatch::JobId, array: Option<Array>) -> Result<()> {
        let job = Submitted { id, problem: arguments::of_problem(&self.job.problem), array };
        self.list.as_mut().map_or(Ok(()), |list| list.add(&job))?;
        self.live.push(Live { job, indexes: Vec::new() });
        Ok(())
    }
}
