//! What the jobs run, and what they ask Slurm for.

use nqueens::{Device, Edition, Job, Resources};

use super::passed::Passed;
use crate::options::arguments;
use crate::output::watch::When;

/// In MiB. A job's limit also covers its shell, its files' pages and a GPU's driver.
const SPARE_MEMORY: u64 = 256;

/// The checkpoint of a task.
pub fn file_name(job: &Job, shard: &str, of: u32) -> String {
    format!("route{}-shard{shard}-of-{of}.txt", job.route)
}

/// `program` is quoted for a shell. Files with other pieces have the names of the `taken` shards.
pub fn task(
    program: &str,
    job: &Job,
    (shards, taken): (u32, &[u32]),
    resources: &Resources,
    when: When,
) -> String {
    let (arguments, machine) = (arguments::of_job(job), arguments::of_machine(resources));
    // A GPU needs more threads than its task may have cores, and its default allows for that.
    let takes_all_cores = resources.threads.is_none() && resources.device == Device::Cpu;
    let threads = if takes_all_cores { " --threads \"$SLURM_CPUS_ON_NODE\"" } else { "" };
    let progress = if when == When::Never { "never" } else { "always" };
    let edition = if job.edition == Edition::First { 1 } else { 2 };
    let count = format!(
        "{program} count {arguments}{threads}{machine} --edition {edition} --time --progress {progress}"
    );
    // The program's path goes in last, so that nothing in it is taken for a placeholder.
    let script = include_str!("task.sh").replace("@SHARDS@", &shards.to_string());
    let taken = Vec::from_iter(taken.iter().map(u32::to_string)).join(" ");
    let script = script.replace("@TAKEN@", &taken);
    script.replace("@FILE@", &file_name(job, "$shard", shards)).replace("@COUNT@", &count)
}

pub fn merge(program: &str) -> String {
    let write = "echo \"$count\" | tee \".count.$$\" && mv \".count.$$\" count.txt";
    format!("#!/bin/sh\ncount=$({program} merge .) && {write}\n")
}

/// The options that give a task what its count will use, unless the user has asked for that.
pub fn requests(resources: &Resources, passed: &Passed) -> Vec<String> {
    let cores = resources.threads.map(|threads| format!("--cpus-per-task={threads}"));
    let memory = resources.memory.filter(|_| !passed.asks_for_memory());
    let memory = memory.map(|bytes| format!("--mem={}M", bytes.div_ceil(1 << 20) + SPARE_MEMORY));
    cores.into_iter().chain(memory).collect()
}
