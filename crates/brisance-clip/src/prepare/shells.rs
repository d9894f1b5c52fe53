//! Tells a cavity from a shell that is inside out, which a fracture would silently lose.

use brisance_arena::{Arena, Slots, sets};

use super::Surface;
use crate::solid::six_volumes;
use crate::{Error, Solid};

/// A cavity may touch its wall, so it is tried at this many triangles.
const TRIES: u32 = 8;

/// Checks that every shell of negative volume lies within the others.
pub fn check_cavities(
    solid: &Solid<'_>,
    surface: &Surface<'_>,
    arena: &mut Arena<'_>,
) -> Result<(), Error> {
    let triangles = 0..surface.corners.count();
    let shells = arena.take::<u32>(solid.sections.vertices.len())?;
    sets::separate(shells);
    for [a, b, c] in triangles.clone().map(|triangle| solid.vertices(triangle)) {
        sets::join_three(shells, a, b, c);
    }
    let count = sets::number(shells) as usize;
    if count == 1 {
        return Ok(());
    }
    let shell_of = |triangle| shells.at(solid.vertices(triangle)[0]);
    // Before the inset, which turns a double-sided sheet negative.
    let volumes = arena.filled(count, [0u32; 4])?;
    for triangle in triangles.clone() {
        let part = six_volumes(surface.points(triangle));
        volumes.update(shell_of(triangle), |sum| {
            *sum = bytemuck::cast(bytemuck::cast::<_, i128>(*sum) + part)
        });
    }
    let tries_left = arena.take::<u32>(count)?;
    for (tries, &volume) in tries_left.iter_mut().zip(volumes.iter()) {
        *tries = if bytemuck::cast::<_, i128>(volume) < 0 { TRIES } else { 0 };
    }
    let found = arena.take::<u32>(count)?;
    found
        .iter_mut()
        .zip(tries_left.iter())
        .for_each(|(found, &tries)| *found = u32::from(tries == 0));
    for triangle in triangles.clone() {
        let shell = shell_of(triangle);
        if found.at(shell) == 0 && tries_left.at(shell) > 0 {
            let [a, b, c] = surface.points(triangle);
            let middle = [0, 1, 2].map(|axis| (a.at(axis) + b.at(axis) + c.at(axis)) / 3);
            found
                .set(shell, u32::from(solid.winding(middle, |other| shell_of(other) != shell) > 0));
            tries_left.update(shell, |tries| *tries -= 1);
        }
    }
    let stray = triangles.filter(|&triangle| found.at(shell_of(triangle)) == 0);
    stray
        .map(|triangle| surface.origins.at(triangle))
        .min()
        .map_or(Ok(()), |triangle| Err(Error::ShellInsideOut { triangle }))
}
