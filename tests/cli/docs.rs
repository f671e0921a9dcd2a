//! The help, the manual, and the commands that the documents show.

use crate::support::run;

const COMMANDS: [&str; 11] = [
    "count",
    "solve",
    "list",
    "scale",
    "estimate",
    "status",
    "merge",
    "slurm",
    "selftest",
    "completions",
    "man",
];

/// Runs every `console` block, in one folder for each page. Slow commands are in `sh` blocks.
#[cfg(unix)]
#[test]
fn the_documents_show_what_their_commands_print() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = root
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut commands = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|ending| ending == "md")) {
        let (text, folder) =
            (std::fs::read_to_string(&page).unwrap(), crate::support::Folder::new());
        for block in
            text.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0)
        {
            for example in block.split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                assert_eq!(
                    folder.shell(&format!("exec 2>&1; {command}")).out.trim_end(),
                    shown.trim_end(),
                    "{page:?}: {command}"
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 10);
}

#[test]
fn short_help_fits_a_screen_and_long_help_has_examples() {
    for command in COMMANDS.into_iter().chain([""]) {
        let short = run(&format!("{command} -h")).ok();
        assert!(
            short.lines().count() <= 24 && short.lines().all(|line| line.chars().count() <= 80),
            "{short}"
        );
        assert!(run(&format!("{command} --help")).ok().contains("Example"), "{command}");
    }
}

#[test]
fn the_manual_and_the_completions_know_every_command() {
    for page in [run("man").ok(), run("completions bash").ok(), run("completions ZSH").ok()] {
        assert!(
            COMMANDS.iter().all(|command| page.contains(command)) && page.contains("checkpoint")
        );
    }
}
