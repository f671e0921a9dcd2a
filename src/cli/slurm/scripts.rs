//! What the jobs run, and what they ask Slurm for.

use super::passed::Passed;
use crate::cli::arguments;
use crate::cli::progress::When;
use crate::run::Job;
use crate::work::{Device, Resources};

/// In MiB. A job's limit also covers its shell, its files' pages and a GPU's driver.
const SPARE_MEMORY: u64 = 256;

/// `program` is quoted for a shell.
pub fn task(program: &str, job: &Job, shards: u32, resources: &Resources, when: When) -> String {
    let (arguments, machine) = (arguments::of_job(job), arguments::of_machine(resources));
    // A GPU needs more threads than its task may have cores, and its default allows for that.
    let takes_all_cores = resources.threads.is_none() && resources.device == Device::Cpu;
    let threads = if takes_all_cores { " --threads \"$SLURM_CPUS_ON_NODE\"" } else { "" };
    let progress = if when == When::Never { "never" } else { "always" };
    let count =
        format!("{program} count {arguments}{threads}{machine} --time --progress {progress}");
    // The program's path goes in last, so that nothing in it is taken for a placeholder.
    let script = include_str!("task.sh").replace("@SHARDS@", &shards.to_string());
    script.replace("@ROUTE@", &job.route.to_string()).replace("@COUNT@", &count)
}

pub fn merge(program: &str) -> String {
    format!("#!/bin/sh\ncount=$({program} merge .) && echo \"$count\" | tee count.txt\n")
}

/// The options that give a task what its count will use, unless the user has asked for that.
pub fn requests(resources: &Resources, passed: &Passed) -> Vec<String> {
    let cores = resources.threads.map(|threads| format!("--cpus-per-task={threads}"));
    let memory = resources.memory.filter(|_| !passed.asks_for_memory());
    let memory = memory.map(|bytes| format!("--mem={}M", bytes.div_ceil(1 << 20) + SPARE_MEMORY));
    let gpu = resources.device == Device::Gpu && !passed.asks_for_gpus();
    [cores, memory, gpu.then(|| "--gres=gpu:1".into())].into_iter().flatten().collect()
}
