//! The `nqueens` command.

#[global_allocator]
static ALLOCATOR: nqueens::__private::Allocator = nqueens::__private::Allocator;

fn main() -> std::process::ExitCode {
    nqueens::__private::main()
}
