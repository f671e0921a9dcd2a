//! What the jobs run, and what they ask Slurm for.

use nqueens::{Device, Edition, Job, Resources};

use super::passed::Passed;
use crate::options::arguments;
use crate::output::watch::When;

/// The MiB that a job's limit needs besides the count: for its shell, its files' pages and a GPU's
/// driver.
const SPARE_MEMORY: u64 = 256;

/// The name of a task's checkpoint.
pub fn file_name(job: &Job, shard: &str, of: u32) -> String {
    format!("route{}-shard{shard}-of-{of}.txt", job.route)
}

/// What all tasks of a count have in common.
pub struct Tasks<'a> {
    pub job: Job,
    pub shards: u32,
    /// The shards whose file names belong to checkpoints with other pieces.
    pub taken: Vec<u32>,
    pub resources: &'a Resources,
    pub progress: When,
}

impl Tasks<'_> {
    /// The script of a task. `program` is quoted for a shell.
    pub fn script(&self, program: &str) -> String {
        let Tasks { job, resources, .. } = self;
        let arguments = arguments::of_job(job);
        let machine = arguments::of_machine(resources);
        // A GPU needs more threads than its task may have cores, and its default allows for that.
        let takes_all_cores = resources.threads.is_none() && resources.device == Device::Cpu;
        let threads = if takes_all_cores { " --threads \"$SLURM_CPUS_ON_NODE\"" } else { "" };
        let progress = if self.progress == When::Never { "never" } else { "always" };
        let edition = if job.edition == Edition::First { 1 } else { 2 };
        let count = format!(
            "{program} count {arguments}{threads}{machine} --edition {edition} --time --progress {progress}"
        );
        let taken = Vec::from_iter(self.taken.iter().map(u32::to_string)).join(" ");
        include_str!("task.sh")
            .replace("@SHARDS@", &self.shards.to_string())
            .replace("@TAKEN@", &taken)
            .replace("@FILE@", &file_name(job, "$shard", self.shards))
            // The program's path goes in last, so that nothing in it is taken for a placeholder.
            .replace("@COUNT@", &count)
    }

    /// The options that give a task what its count will use, unless the user has asked for that.
    pub fn requests(&self, passed: &Passed) -> Vec<String> {
        let mut requests = Vec::new();
        if let Some(threads) = self.resources.threads
            && !passed.asks_for_cores()
        {
            requests.push(format!("--cpus-per-task={threads}"));
        }
        if let Some(bytes) = self.resources.memory
            && !passed.asks_for_memory()
        {
            requests.push(format!("--mem={}M", bytes.div_ceil(1 << 20) + SPARE_MEMORY));
        }
        requests
    }
}

/// The script of the merge. `program` is quoted for a shell.
pub fn merge(program: &str) -> String {
    let write = "echo \"$count\" | tee \".count.$$\" && mv \".count.$$\" count.txt";
    format!("#!/bin/sh\ncount=$({program} merge .) && {write}\n")
}
