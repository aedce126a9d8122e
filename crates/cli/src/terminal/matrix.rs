//! Every reader against every writer, three characters to a cell.

use skew_model::{Report, Wire, text};

use crate::screen::{DIM, PLAIN, Screen, WARNING, wire_style};

pub fn draw(screen: &mut Screen, report: &Report) {
    let count = report.versions.len();
    let names: Vec<String> = report.versions.iter().map(|name| text::clip(name, 24)).collect();
    let widest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    // Long names cannot head narrow columns, so they get numbers.
    let is_numbered = (widest + 1) * count > 80;
    let heads: Vec<String> = if is_numbered { (1..=count).map(|it| it.to_string()).collect() } else { names.clone() };
    let width = if is_numbered { 4 } else { widest.max(3) + 1 };
    let label = |index: usize| {
        if is_numbered {
            format!("  {:>3} {:widest$}  ", index + 1, names[index])
        } else {
            format!("  {:widest$}  ", names[index])
        }
    };

    screen.heading("Readers (rows) of each writer's data (columns)");
    let header: String = heads.iter().map(|head| format!("{head:width$}")).collect();
    screen.line(PLAIN, " ".repeat(label(0).chars().count()) + header.trim_end());
    for reader in 0..count {
        screen.put(PLAIN, label(reader));
        for writer in 0..count {
            let wire = report.wire[reader][writer];
            let registry = match report.registry[reader][writer] {
                Some(true) => "",
                Some(false) => "!",
                None => "-",
            };
            let cell = format!("{}{registry}", wire.map_or('-', sign));
            screen.put(wire.map_or(WARNING, wire_style), &cell).put(PLAIN, " ".repeat(width - cell.chars().count()));
        }
        screen.end();
    }
    let signs =
        [Wire::Safe, Wire::Lossy, Wire::Unknown, Wire::Misreads, Wire::Fails].map(|it| format!("{} {it}", sign(it)));
    screen.line(DIM, format!("  {}   ! the registry's check fails   - no answer", signs.join("   ")));
}

fn sign(wire: Wire) -> char {
    match wire {
        Wire::Safe => '·',
        Wire::Lossy => '~',
        Wire::Unknown => '?',
        Wire::Misreads => 'M',
        Wire::Fails => 'F',
    }
}
