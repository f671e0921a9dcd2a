//! Submits the arrays of tasks and the merge, and keeps the list of jobs up to date.

use std::env;

use anyhow::{Context, Result};

use super::queue::{Array, JobList, Live, Submitted};
use super::sbatch::{JobId, Sbatch};
use super::scripts::{self, Tasks};
use crate::options::arguments;
use crate::output::words;

/// By default, Slurm allows no array index above this.
const HIGHEST_INDEX: u32 = 1000;

pub struct Submission<'a> {
    pub tasks: Tasks<'a>,
    pub sbatch: Sbatch<'a>,
    /// The folder's list of jobs. A dry run has none.
    pub list: Option<JobList>,
    /// The folder's jobs that are queued or running, the oldest first.
    pub live: Vec<Live>,
    /// What has been done, in phrases for the user.
    pub told: Vec<String>,
}

impl Submission<'_> {
    /// Submits these ascending shards, and a merge unless one already waits for all arrays.
    pub fn submit(&mut self, shards: &[u32]) -> Result<()> {
        let path = env::current_exe()?;
        let program = shlex::try_quote(path.to_str().context("the program's path is not UTF-8")?)?;
        let script = self.tasks.script(&program);
        for of_one_array in shards.chunk_by(|&a, &b| base_of(a) == base_of(b)) {
            self.submit_array(of_one_array, &script)?;
        }
        if self.live.last().is_none_or(|last| last.job.array.is_some()) {
            self.submit_merge(&scripts::merge(&program))?;
        }
        let merge = &self.live.last().expect("the last job is a merge").job.id.number;
        self.told.push(format!("job {merge} writes {:?}", self.sbatch.dir.join("count.txt")));
        Ok(())
    }

    fn submit_array(&mut self, shards: &[u32], script: &str) -> Result<()> {
        let passed = self.sbatch.passed;
        let base = base_of(shards[0]);
        let indexes = Vec::from_iter(shards.iter().map(|shard| shard - base));
        let mut options = vec![
            format!("--array={}{}", words::ranges(&indexes), passed.throttle),
            self.sbatch.log_option("task", "%A-%a")?,
            "--requeue".into(),
        ];
        options.extend(self.tasks.requests(passed));
        if let Some(jobs) = &passed.dependency {
            options.push(format!("--dependency={jobs}"));
        }
        let id = self.sbatch.submit(options, script, Some(base))?;

        let Tasks { job, shards: of, .. } = self.tasks;
        let shards = words::ranges(shards);
        self.told.push(format!("submitted shards {shards} of {of} as job {}", id.number));
        let array =
            Array { job: arguments::of_job(&job), route: job.route as u8, shards: of, base };
        self.remember(id, Some(array))
    }

    /// A merge waits for every array before it. It runs after a failure too, to say what is missing.
    fn submit_merge(&mut self, script: &str) -> Result<()> {
        let arrays = self.live.iter().filter(|live| live.job.array.is_some());
        let arrays = Vec::from_iter(arrays.map(|live| live.job.id.number.as_str()));
        let mut options = vec![self.sbatch.log_option("merge", "%j")?];
        if !arrays.is_empty() {
            options.push(format!("--dependency=afterany:{}", arrays.join(":")));
        } else if let Some(jobs) = &self.sbatch.passed.dependency {
            options.push(format!("--dependency={jobs}"));
        }
        let id = self.sbatch.submit(options, script, None)?;
        self.remember(id, None)
    }

    fn remember(&mut self, id: JobId, array: Option<Array>) -> Result<()> {
        let job = Submitted { id, problem: arguments::of_problem(&self.tasks.job.problem), array };
        if let Some(list) = &mut self.list {
            list.add(&job)?;
        }
        self.live.push(Live { job, indexes: Vec::new() });
        Ok(())
    }
}

/// What a task adds to its index in the array, to get this shard.
fn base_of(shard: u32) -> u32 {
    (shard - 1) / HIGHEST_INDEX * HIGHEST_INDEX
}
