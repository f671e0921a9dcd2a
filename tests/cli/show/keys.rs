//! What needs a terminal, in tmux: the keys of `--trace --delay`, and the width of a table.

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use crate::support::{BINARY, Folder, Ran, skipped};

/// So long that only keys move the search.
const HOUR: &str = "--trace --delay 3600000";

/// Runs the command, and records the terminal's modes on both sides of it.
const SCRIPT: &str = r#"echo before; stty -g >before
sh -c 'echo $$ >pid; exec "$@"' - "$@"
status=$?; stty -g >after; echo "status $status"; read -r _"#;

/// A window of a tmux server of its own.
struct Terminal(Folder);

impl Terminal {
    fn start(arguments: &str) -> Option<Self> {
        Self::start_under("", arguments)
    }

    fn start_under(wrapper: &str, arguments: &str) -> Option<Self> {
        if Command::new("tmux").arg("-V").output().is_err() {
            skipped("a test on a terminal, for want of tmux");
            return None;
        }
        let terminal = Terminal(Folder::new());
        terminal.0.write("script", SCRIPT);
        let binary = shlex::try_quote(BINARY).unwrap();
        let line = format!("env NO_COLOR=1 sh script {wrapper} {binary} {arguments}");
        terminal.tmux(&format!("new-session -d -x 80 -y 24 {line}"));
        Some(terminal)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new("tmux");
        command.args(["-f", "/dev/null", "-S"]).arg(self.0.path("socket"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path(""));
        command
    }

    fn tmux(&self, arguments: &str) -> String {
        Ran::from(self.command(arguments).output().unwrap()).ok()
    }

    /// Waits until the window shows `text`, and returns all that it shows.
    #[track_caller]
    fn shows(&self, text: &str) -> String {
        let start = Instant::now();
        loop {
            let screen = self.tmux("capture-pane -p");
            if screen.contains(text) {
                return screen;
            }
            assert!(start.elapsed().as_secs() < 60, "no {text:?} in\n{screen}");
            thread::sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    fn press(&self, keys: &str, text: &str) -> String {
        self.tmux(&format!("send-keys {keys}"));
        self.shows(text)
    }

    /// The command must end with `status`, and leave the terminal as it was.
    #[track_caller]
    fn ends(&self, status: u8) -> String {
        let screen = self.shows(&format!("status {status}\n"));
        assert_eq!(self.0.read("after"), self.0.read("before"));
        assert_eq!(
            self.tmux("display -p '#{alternate_on} #{cursor_flag} #{wrap_flag}'"),
            "0 1 1\n"
        );
        screen
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.command("kill-server").output();
    }
}

#[test]
fn keys_pause_step_change_the_speed_and_quit() {
    let Some(terminal) = Terminal::start(&format!("solve 4 --attacks {HOUR}")) else { return };
    terminal.shows("step 1, playing");
    terminal.press("Space", "step 1, paused");
    assert!(terminal.press("Right", "step 2, paused").contains("x x x x <- every square"));
    assert!(terminal.press("Right", "step 3, paused").starts_with("back to row 1"));
    assert!(terminal.press("Left Left Left", "step 1, ").starts_with("queen on row 0, column 0"));
    terminal.press("+ +", " 900000 ms");
    terminal.press("-- -", " 1800000 ms");
    terminal.press("Right Space", "step 2, playing");
    terminal.press("q", "stopped after 2 placements, 0 backtracks");
    assert!(terminal.ends(0).starts_with("before\nqueen on row 1, column 2\n"));
}

#[test]
fn a_search_that_plays_to_its_end_leaves_its_last_board() {
    let Some(terminal) = Terminal::start(&format!("solve 4 {HOUR}")) else { return };
    terminal.shows("step 1, playing");
    terminal.press("-N 20 +", "placements");
    let last =
        "before\nsolution 1\n. Q . .\n. . . Q\nQ . . .\n. . Q .\n\n8 placements, 4 backtracks\n";
    assert!(terminal.ends(0).starts_with(last));
}

#[test]
fn stepping_past_the_end_stays_there() {
    let Some(terminal) = Terminal::start(&format!("solve 3 {HOUR}")) else { return };
    terminal.shows("step 1, playing");
    terminal.press("-N 20 Right", "step 10, the end, paused");
    terminal.press("Left", "step 9, paused");
    terminal.press("Right q", "no solution");
    terminal.ends(1);
}

#[test]
fn signals_leave_the_terminal_as_it_was() {
    for (signal, status) in [(None, 130), (Some("INT"), 130), (Some("TERM"), 143)] {
        let Some(terminal) = Terminal::start(&format!("list 8 {HOUR}")) else { return };
        terminal.shows("step 1, playing");
        match signal {
            Some(name) => terminal.0.shell(&format!("kill -{name} $(cat pid)")).ok(),
            None => terminal.tmux("send-keys C-c"),
        };
        assert!(terminal.ends(status).starts_with("before\n"));
    }
}

#[test]
fn a_board_too_large_for_the_window_scrolls_until_it_is_resized() {
    let Some(terminal) = Terminal::start(&format!("solve 30 --labels {HOUR}")) else { return };
    terminal.shows("window too small; step 1,");
    terminal.tmux("resize-window -x 40 -y 8");
    terminal.shows(&format!("\n 4 {}\nwindow too small", " . ".repeat(12).trim_end()));
    let screen = terminal.press("-N 15 Right", "step 16,");
    assert!(screen.starts_with("queen on row 15,") && screen.contains("\n15  ."), "{screen}");
    terminal.tmux("resize-window -x 100 -y 40");
    assert!(terminal.shows("\nstep 16,").contains("\n29  ."));
    terminal.tmux("send-keys q");
    terminal.ends(0);
}

/// `timeout` makes its command a background job, which may not read the keys.
#[cfg(target_os = "linux")]
#[test]
fn a_background_job_plays_without_keys() {
    let Some(terminal) = Terminal::start_under("timeout 60", "solve 4 --trace --delay 1") else {
        return;
    };
    assert!(terminal.ends(0).starts_with("solution 1\n"));
}

#[test]
fn a_table_is_cut_to_fit_the_window_and_loses_no_column() {
    let folder = Folder::new();
    let names = ["first", "second"].map(|name| format!("{name:_<40}"));
    for (name, median) in names.iter().zip([2, 1]) {
        folder.write(name, format!("n,method,threads,median\n17,bitmask,1,{median}.0000\n"));
    }
    let in_folder =
        format!("env -C {}", shlex::try_quote(folder.path("").to_str().unwrap()).unwrap());
    let Some(terminal) = Terminal::start_under(&in_folder, &format!("compare {}", names.join(" ")))
    else {
        return;
    };
    let screen = terminal.shows("status 0");
    let [first, second] = names;
    assert!(screen.contains(&format!("\nthreads  {first}\n")), "{screen}");
    assert!(screen.contains(&format!("\nthreads  {second}  ratio\n")), "{screen}");
}
