//! Keeps the measured tables of the docs current.

use anyhow::{Context, Result};

use crate::shell::{read_text, root};

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

/// Prints a table, and puts its rows in place of those under the same heading in `page`.
pub fn update_table(page: &str, heading: &str, rows: &[String]) -> Result<()> {
    let table = format!("{heading}\n{}\n", rows.join("\n"));
    print!("{table}");
    let text = read_text(&root(page))?;
    let (before, rest) = text.split_once(heading).with_context(|| format!("{page} lacks it"))?;
    let after = rest.find("\n\n").map_or("", |end| &rest[end + 1..]);
    Ok(std::fs::write(root(page), [before, &table, after].concat())?)
}
