//! Builds the stand-in for NVIDIA's driver. The unit tests and those of the binary share this file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

/// Fortified jumps refuse to land on another fibre's stack.
const FLAGS: &str = "-std=c++17 -O2 -U_FORTIFY_SOURCE -fcf-protection=none -fno-strict-aliasing \
    -fno-semantic-interposition -shared -fPIC";

/// The folder of its `libcuda.so.1`. Without a C++ compiler it says that tests are skipped.
pub fn folder() -> Option<&'static Path> {
    static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(build);
    FOLDER.as_deref()
}

// It writes past the harness, which hides what passing tests print.
#[allow(clippy::explicit_write)]
fn build() -> Option<PathBuf> {
    let mut sources = DefaultHasher::new();
    let kernels = include_str!("../../src/colour/cuda/kernels.cu");
    (include_str!("driver.cpp"), include_str!("threads.h"), kernels).hash(&mut sources);
    let folder = env::current_exe().unwrap().with_file_name(format!("cuda-{:x}", sources.finish()));
    let library = folder.join("libcuda.so.1");
    if library.exists() {
        return Some(folder);
    }
    fs::create_dir_all(&folder).unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cuda/driver.cpp");
    let built = folder.join(std::process::id().to_string());
    match Command::new("c++").args(FLAGS.split(' ')).args([source, "-o"]).arg(&built).status() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let skipped = "SKIPPED: the GPU's kernels, whose stand-in needs a C++ compiler";
            writeln!(std::io::stderr(), "{skipped}").unwrap();
            return None;
        }
        status => assert!(status.unwrap().success()),
    }
    fs::rename(built, library).unwrap();
    Some(folder)
}
