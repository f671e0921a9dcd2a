//! The jobs that were submitted for a folder, and which of them Slurm still has.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::sbatch::{JobId, complaint};

/// The name of the folder's list of jobs, which has a line of JSON for each.
const LIST: &str = ".slurm-jobs";

/// The states that a job never leaves by itself. A job that is completing may be requeued.
const ENDED: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];

#[derive(Serialize, Deserialize)]
pub struct Submitted {
    pub id: JobId,
    /// What is counted, as the command's arguments.
    pub problem: String,
    /// The job's tasks. A merge has none.
    pub array: Option<Array>,
}

#[derive(Serialize, Deserialize)]
pub struct Array {
    /// What is counted and how, as the command's arguments.
    pub job: String,
    pub route: u8,
    pub shards: u32,
    /// What a task adds to its index, to get its shard.
    pub base: u32,
}

/// A job that is queued or running, with the indexes of its tasks that are.
pub struct Live {
    pub job: Submitted,
    pub indexes: Vec<u32>,
}

/// The list of a folder's jobs, open for adding to. Only one command at a time has it.
pub struct JobList(File);

impl JobList {
    /// Opens and locks a folder's list, and returns the live jobs too.
    pub fn open(dir: &Path) -> Result<(Self, Vec<Live>)> {
        let path = dir.join(LIST);
        let file = File::options().read(true).append(true).create(true).open(&path);
        let file = file.with_context(|| format!("cannot write {path:?}"))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("another `nqueens slurm` is submitting to {dir:?}");
        }
        // Where locks are mandatory, only this handle can read it.
        let live = live_among(&std::io::read_to_string(&file)?, path)?;
        if live.is_empty() {
            // Slurm uses a number again in the end.
            file.set_len(0)?;
        }
        Ok((JobList(file), live))
    }

    pub fn add(&mut self, job: &Submitted) -> Result<()> {
        self.0.write_all(format!("{}\n", serde_json::to_string(job)?).as_bytes())?;
        match self.0.sync_data() {
            Err(error)
                if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) =>
            {
                Ok(())
            }
            synced => Ok(synced?),
        }
    }
}

/// The folder's jobs that are queued or running. Nothing in the folder changes.
pub fn live(dir: &Path) -> Result<Vec<Live>> {
    match fs::read_to_string(dir.join(LIST)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        list => live_among(&list?, dir.join(LIST)),
    }
}

fn live_among(list: &str, path: PathBuf) -> Result<Vec<Live>> {
    let jobs = serde_json::Deserializer::from_str(list).into_iter::<Submitted>();
    let jobs = jobs.collect::<Result<Vec<_>, _>>().with_context(|| {
        format!("{path:?} is damaged; delete it once none of the folder's jobs is queued")
    })?;
    let mut queues = BTreeMap::new();
    for cluster in BTreeSet::from_iter(jobs.iter().map(|job| job.id.cluster.clone())) {
        let queue = squeue(cluster.as_deref()).context("cannot tell which shards are queued")?;
        queues.insert(cluster, queue);
    }
    let live = jobs.into_iter().filter_map(|job| {
        let indexes = queues.get_mut(&job.id.cluster)?.remove(&job.id.number)?;
        Some(Live { job, indexes })
    });
    Ok(live.collect())
}

/// Each live job's number, and its live indexes. Asked for one job that it has forgotten, squeue
/// would fail, so it is asked for all.
fn squeue(cluster: Option<&str>) -> Result<BTreeMap<String, Vec<u32>>> {
    let mut squeue = Command::new("squeue");
    squeue.args(["--noheader", "--all", "--array", "--states=all", "--format=%F %K %T"]);
    squeue.args(cluster.map(|cluster| format!("--clusters={cluster}")));
    // squeue's variables would hide jobs.
    let names = std::env::vars_os().map(|(name, _)| name);
    for name in names.filter(|name| name.to_string_lossy().starts_with("SQUEUE_")) {
        squeue.env_remove(name);
    }
    let output = squeue.output().context("cannot run squeue")?;
    ensure!(output.status.success(), "{}", complaint(&output));
    let mut jobs = BTreeMap::<_, Vec<u32>>::new();
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        if let [number, index, state] = Vec::from_iter(line.split_whitespace())[..]
            && !ENDED.contains(&state)
        {
            jobs.entry(number.to_owned()).or_default().extend(index.parse::<u32>().ok());
        }
    }
    Ok(jobs)
}
