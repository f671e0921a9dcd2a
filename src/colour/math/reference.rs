//! The colour join as the mathematics states it. It is the oracle for the fast one.

use std::collections::HashMap;

use super::class::{Class, Colour, Set};
use super::lattice::{Lattice, Placement};
use super::orbit::weight;

/// The sum of weight × White × Black over the cells of the unit (p, q).
pub fn unit_subtotal(class: &Class, p: Set, q: Set) -> u128 {
    let [white, black] = [Colour::White, Colour::Black].map(|colour| join(class, colour, p, q));
    let cells = white.into_iter().map(|((s, t), white)| {
        let black = black.get(&(s, t)).copied().unwrap_or(0);
        u128::from(weight(class, [p, q, s, t])) * white * black
    });
    cells.sum()
}

/// For each (s, t) of a unit, the ways to place the queens of one colour. Zeros are left out.
pub fn join(class: &Class, colour: Colour, p: Set, q: Set) -> HashMap<(Set, Set), u128> {
    let of_p = placements(&class.lattice_of_p(colour, p));
    let of_q = placements(&class.lattice_of_q(colour, q));
    let mut counts = HashMap::new();
    for x in &of_p {
        for y in of_q.iter().filter(|y| x.diagonals & y.diagonals == 0) {
            let columns = match colour {
                Colour::White => (x.columns, y.columns),
                Colour::Black => {
                    (class.lead.complement(y.columns), class.other.complement(x.columns))
                }
            };
            *counts.entry(columns).or_default() += 1;
        }
    }
    counts
}

/// Every way to put one queen on each row of a lattice.
pub fn placements(lattice: &Lattice) -> Vec<Placement> {
    lattice.rows.iter().fold(vec![Placement::default()], |so_far, _| {
        so_far.into_iter().flat_map(|placement| lattice.children(placement)).collect()
    })
}
