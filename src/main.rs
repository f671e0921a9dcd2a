//! The `nqueens` command.

fn main() -> std::process::ExitCode {
    nqueens::__private::main()
}
