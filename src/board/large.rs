//! What takes only linear time, and so works on boards of any size.

use super::attack;
use crate::error::Error;

/// Some solution of the n × n board: the column of each row's queen, from 0 at the top left.
///
/// It is constructed, not searched for, so n may be in the millions. It takes 4n bytes. The sizes
/// 0, 2 and 3 have none.
pub fn any_solution(n: u32) -> Option<Vec<u32>> {
    if matches!(n, 0 | 2 | 3) {
        return None;
    }
    // Two staircases of knight's moves: down the odd columns, and then down the even ones.
    let mut columns = Vec::with_capacity(n as usize);
    columns.extend((1..n).step_by(2).chain((0..n).step_by(2)));
    let (odd, even) = columns.split_at_mut(n as usize / 2);
    // At these sizes the staircases would share diagonals.
    match n % 6 {
        2 => {
            even.swap(0, 1);
            even[2..].rotate_left(1);
        }
        3 => {
            odd.rotate_left(1);
            even.rotate_left(2);
        }
        _ => {}
    }
    Some(columns)
}

/// Checks that queens in these columns, from the top row down, are a solution. The board has as
/// many rows as there are queens, which may be millions: the time is linear.
///
/// # Errors
///
/// [`Error::Attack`] names the first queen that is attacked from above, after her attacker.
/// [`Error::OffBoard`] names a queen beyond the last column. No queens at all are [`Error::Size`].
pub fn check_solution(columns: &[u32]) -> Result<(), Error> {
    let size = columns.len();
    let Ok(n @ 1..) = u32::try_from(size) else {
        return Err(Error::Size(size.try_into().unwrap_or(u32::MAX)));
    };
    let queens = (0..n).zip(columns.iter().copied());
    // The columns and the two kinds of diagonal, each in a stretch of its own.
    let mut taken = vec![false; 5 * size];
    for square in queens.clone() {
        if square.1 >= n {
            return Err(Error::OffBoard { square, n });
        }
        let row = square.0 as usize;
        let column = square.1 as usize;
        for index in [column, size + row + column, 4 * size + row - column] {
            if std::mem::replace(&mut taken[index], true) {
                let attacker = queens.clone().find(|&queen| attack(queen, square));
                return Err(Error::Attack(attacker.expect("a queen took it"), square));
            }
        }
    }
    Ok(())
}
