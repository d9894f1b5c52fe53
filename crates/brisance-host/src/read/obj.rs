//! Wavefront OBJ.
//!
//! This does not go through `tobj`, which gives no line numbers, invents UVs and normals for faces
//! that lack them, forgets the object when a group starts, and panics on some MTL files.

use std::borrow::Cow;
use std::collections::HashMap;

use super::error::{check_counts, quoted};
use super::faces::{Corner, Faces, NONE, check_corner_count, out_of_range};
use super::frame::Frame;
use super::reading::Reading;
use super::smooth::Smoother;
use super::undrawn::Undrawn;
use super::{Error, colour, mtl, text};
use crate::model::{GENERATOR, Model};

pub(super) fn parse(bytes: &[u8], reading: &mut Reading) -> Result<Model, Error> {
    let text = &*text::plain(bytes);
    let mut faces = Faces::default();
    // Vertices come first, because a face may use one that is defined below it.
    let mut triangles = 0;
    for_each_statement(text, |_, keyword, rest| {
        if keyword == "f" {
            triangles += text::words(rest).count().saturating_sub(2) as u64;
        }
        add_vertex(&mut faces, keyword, rest, reading.frame)?;
        let longest = faces.positions.len().max(faces.uvs.len()).max(faces.normals.len());
        check_counts(longest as u64, triangles)
    })?;
    check_last_line(text)?;
    colour::make_linear(&mut faces.colours);
    add_polypaint(text, &mut faces.colours);

    let mut state = State { faces, taken: reading.wanted_nodes().is_empty(), ..State::default() };
    let names = text::Names::of(bytes);
    for_each_statement(text, |line, keyword, rest| {
        let is_name = matches!(keyword, "o" | "g" | "usemtl");
        state.statement(keyword, if is_name { names.at(line, rest) } else { rest }, reading)
    })?;
    state.faces.warn_of_losses(reading);
    state.faces.normals.extend(state.smoother.normals());

    let mut model = Model::new("", state.faces.finish());
    if state.material_names.iter().any(Option::is_some) {
        model.surface.material_ids = state.material_ids;
        mtl::dress(&mut model, &state.libraries, &state.material_names, reading)?;
    } else {
        mtl::note_unread(&state.libraries, reading);
    }
    if text::lines(text).next().is_some_and(|(_, line)| line.strip_prefix("# ") == Some(GENERATOR))
    {
        model.palette.mark_interior();
    }
    Ok(model)
}

/// Calls `visit` with each statement's line, keyword and rest, joining lines that end in `\`.
fn for_each_statement(
    text: &str,
    mut visit: impl FnMut(usize, &str, &str) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut lines = text::statements(text);
    while let Some((number, line)) = lines.next() {
        let mut line = Cow::Borrowed(line);
        while line.ends_with('\\') {
            let joined = line.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(_, next)| next));
        }
        let (keyword, rest) = text::keyword(line.trim_ascii());
        let keyword = ["v", "vt", "vn", "f"]
            .into_iter()
            .find(|lower| lower.eq_ignore_ascii_case(keyword))
            .unwrap_or(if keyword == "fo" { "f" } else { keyword });
        visit(number, keyword, rest).map_err(|error| error.at_line(number))?;
    }
    Ok(())
}

/// OBJ has no end mark, but a last face that is not whole shows that the file was cut off.
fn check_last_line(text: &str) -> Result<(), Error> {
    let last = text.rsplit(['\n', '\r']).next().unwrap_or_default();
    let ("f", rest) = text::keyword(last.trim_ascii()) else { return Ok(()) };
    let parts = |word: &str| word.split('/').filter(|part| !part.is_empty()).count();
    let (first, final_corner) = (text::words(rest).next(), text::words(rest).next_back());
    if text::words(rest).count() < 3 || final_corner.map(parts) < first.map(parts) {
        return Err(Error::truncated("it ends inside a face").at_line(text::lines(text).count()));
    }
    Ok(())
}

fn add_vertex(faces: &mut Faces, keyword: &str, rest: &str, frame: Frame) -> Result<(), Error> {
    match keyword {
        "v" => {
            let (values, count) = text::numbers::<7>(text::words(rest))?;
            let [x, y, z, red, green, blue, alpha] = values;
            if count < 3 {
                return Err(Error::damaged(format!(
                    "a vertex needs three numbers, and {} has {count}: the file may be truncated",
                    quoted(rest)
                )));
            }
            if count >= 6 {
                faces.colours.resize(faces.positions.len(), colour::UNSET);
                faces.colours.push([red, green, blue, if count == 7 { alpha } else { f32::NAN }]);
            }
            faces.positions.push(frame.position_in_text(text::words(rest), [x, y, z]));
        }
        "vt" => faces.uvs.push(text::numbers(text::words(rest))?.0),
        "vn" => {
            // Windows prints a normal of no length as `-1.#IND`.
            let normal = if rest.contains(".#") { "" } else { rest };
            faces.normals.push(text::numbers(text::words(normal))?.0);
        }
        _ => {}
    }
    Ok(())
}

/// ZBrush's colours: `#MRGB` comments hold a hexadecimal mask, red, green and blue for each of the
/// vertices just above them.
fn add_polypaint(text: &str, colours: &mut Vec<[f32; 4]>) {
    const MARK: &str = "#MRGB";
    if memchr::memmem::find(text.as_bytes(), MARK.as_bytes()).is_none() {
        return;
    }
    let (mut vertices, mut block) = (0, Vec::new());
    // One more vertex ends the last block.
    for line in text::lines(text).map(|(_, line)| line).chain(["v"]) {
        match text::keyword(line.trim_ascii()) {
            (MARK, digits) => {
                let digits = digits.as_bytes().as_chunks::<8>().0.iter();
                let value = |digits| u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
                block.extend(digits.map_while(|digits| value(digits)));
            }
            ("v" | "V", _) => {
                if !block.is_empty() {
                    colours.resize(colours.len().max(vertices), colour::UNSET);
                    let painted = &mut colours[vertices.saturating_sub(block.len())..vertices];
                    for (colour, value) in painted.iter_mut().zip(block.drain(..)) {
                        let [_, red, green, blue] = value.to_be_bytes().map(f32::from);
                        *colour = colour::linear([red, green, blue, 255.0], 255.0);
                    }
                }
                vertices += 1;
            }
            _ => {}
        }
    }
}

#[derive(Default)]
struct State {
    faces: Faces,
    /// How many positions, UVs and normals stand above this line: negative indices count back.
    seen: [usize; 3],
    object: String,
    group: String,
    /// Whether faces here belong to the node that is wanted.
    taken: bool,
    names_are_noted: bool,
    /// The index of the object's name, or else of the group's.
    node: Option<usize>,
    /// Zero for flat faces.
    smoothing_group: u64,
    /// Whether a face has come since that was set.
    smoothing_is_used: bool,
    smoother: Smoother,
    libraries: Vec<String>,
    material: Option<String>,
    material_id: Option<u32>,
    known_materials: HashMap<Option<String>, u32>,
    material_names: Vec<Option<String>>,
    material_ids: Vec<u32>,
    corners: Vec<Corner>,
}

impl State {
    fn statement(&mut self, keyword: &str, rest: &str, reading: &mut Reading) -> Result<(), Error> {
        match keyword {
            "v" => self.seen[0] += 1,
            "vt" => self.seen[1] += 1,
            "vn" => self.seen[2] += 1,
            "f" => return self.face(rest, reading),
            "l" | "p" => self.faces.lines_and_points += usize::from(self.taken),
            "o" | "g" => {
                let name = mtl::name(rest).to_owned();
                if keyword == "o" {
                    self.object = name;
                    self.group.clear();
                    // As in Blender, an object does not inherit the smoothing of the one before.
                    if self.smoothing_is_used {
                        self.smoothing_group = 0;
                    }
                } else {
                    self.group = name;
                }
                self.names_are_noted = false;
                let wanted = reading.wanted_nodes();
                self.taken = wanted.is_empty() || wanted.iter().any(|name| self.is_in(name));
            }
            "s" | "S" => {
                let word = text::words(rest).next().unwrap_or_default();
                self.smoothing_group =
                    word.parse().unwrap_or(word.eq_ignore_ascii_case("on").into());
                self.smoothing_is_used = false;
            }
            "usemtl" => {
                let name = mtl::name(rest);
                self.material = (!["", "(null)"].contains(&name)).then(|| name.to_owned());
                self.material_id = None;
            }
            "mtllib" if self.libraries.len() < mtl::MAX_MATERIALS => {
                self.libraries.push(mtl::name(rest).to_owned());
            }
            "curv" | "surf" => {
                reading.warn("free-form curves and surfaces are left out: export them as polygons");
            }
            "usemap" if !["off", "(null)", ""].contains(&rest) => {
                reading.warn("textures that `usemap` names are left out: use an MTL file");
            }
            "call" => reading.warn("files that `call` includes are left out"),
            _ => {}
        }
        Ok(())
    }

    /// The words after `g` are one name with spaces to most programs, but several to the format.
    fn is_in(&self, node: &str) -> bool {
        node == self.object || node == self.group || self.group.split(' ').any(|name| name == node)
    }

    fn face(&mut self, rest: &str, reading: &mut Reading) -> Result<(), Error> {
        if !std::mem::replace(&mut self.names_are_noted, true) {
            reading.note_node(&self.object);
            reading.note_node(&self.group);
            for wanted in reading.wanted_nodes().iter().filter(|name| self.is_in(name)) {
                reading.note_node(wanted);
            }
            self.node = reading.node_index(&self.object).or(reading.node_index(&self.group));
            // Exporters name a group after its object, so one that is asked for clears both.
            let names = [&self.object, &self.group];
            let is_asked_for = names
                .iter()
                .any(|name| Undrawn::by_name(name).is_some() && reading.is_wanted(name));
            if self.taken && !is_asked_for {
                self.taken = !names.iter().any(|name| reading.skips_by_name(name));
            }
        }
        self.smoothing_is_used = true;
        if !self.taken {
            return Ok(());
        }
        self.corners.clear();
        for word in text::words(rest) {
            let corner = self.corner(word, reading)?;
            self.corners.push(corner);
            check_corner_count(self.corners.len())?;
        }
        if self.smoothing_group != 0 {
            let Faces { positions, normals, .. } = &self.faces;
            self.smoother.add(&mut self.corners, self.smoothing_group, positions, normals.len());
        }
        self.faces.add(&self.corners)?;
        reading.note_triangles(self.node, self.faces.triangle_count());
        if self.material_ids.len() < self.faces.triangle_count() {
            let id = self.material_id()?;
            self.material_ids.resize(self.faces.triangle_count(), id);
        }
        Ok(())
    }

    fn material_id(&mut self) -> Result<u32, Error> {
        let id = *self.material_id.get_or_insert_with(|| {
            *self.known_materials.entry(self.material.clone()).or_insert_with(|| {
                self.material_names.push(self.material.clone());
                self.material_names.len() as u32 - 1
            })
        });
        mtl::check_material_count(self.material_names.len()).map(|()| id)
    }

    fn corner(&self, word: &str, reading: &mut Reading) -> Result<Corner, Error> {
        let counts = [self.faces.positions.len(), self.faces.uvs.len(), self.faces.normals.len()];
        let mut indices = [NONE; 3];
        for (list, part) in word.split('/').take(3).enumerate() {
            if part.is_empty() && list > 0 {
                continue;
            }
            let written: i64 = part.parse().map_err(|_| {
                Error::damaged(format!("{} is not a corner such as 7 or 7/2/3", quoted(word)))
            })?;
            let index = if written < 0 { self.seen[list] as i64 + written } else { written - 1 };
            match usize::try_from(index) {
                Ok(index) if index < counts[list] => indices[list] = index as u32,
                _ if list == 0 => return Err(out_of_range("vertex", written, counts[0])),
                // Some exporters write 0 for "none".
                _ if written == 0 => {}
                _ => reading.warn("some faces use UVs or normals that the file does not have"),
            }
        }
        let [position, uv, normal] = indices;
        Ok(Corner { position, uv, normal, colour: position })
    }
}
