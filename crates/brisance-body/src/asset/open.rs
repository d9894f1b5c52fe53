//! Finds an asset's sections.

use brisance_arena::le::{self, F32};
use bytemuck::Pod;

use super::{Asset, Table};
use crate::Error;
use crate::error::well_formed;
use crate::format::{self, Cutting, FragmentRecord, Header, Info, Section, Span, Tag};

const KNOWN: [Tag; 12] = [
    format::INFO,
    format::MESHES,
    format::HULLS,
    format::FACES,
    format::BONDS,
    format::FRAGMENTS,
    format::PACKED_BONDS,
    format::PACKED_FRAGMENTS,
    format::NAMES,
    format::ANCHORS,
    format::POLYGONS,
    format::LEVELS,
];

impl<'a> Asset<'a> {
    /// Checks the asset at the start of `bytes`, which may have any alignment and lie in flash.
    ///
    /// It takes time in proportion to the asset's size. Nothing that is done with an asset that
    /// has passed can panic or loop for ever.
    ///
    /// # Errors
    ///
    /// [`Error::NotAnAsset`], [`Error::Unsupported`], [`Error::Truncated`], [`Error::Checksum`] or
    /// [`Error::Malformed`].
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let asset = Self::find(bytes, &|asset, stored| format::checksum(asset) == stored)?;
        asset.validate()?;
        Ok(asset)
    }

    /// As [`Asset::open`] in a small part of the time, for bytes that are known to be whole, such as
    /// those in the program's own flash. It checks only the header and the table of sections.
    ///
    /// Damaged contents then give wrong results, and indices that are out of range.
    ///
    /// # Errors
    ///
    /// Those of [`Asset::open`], but for [`Error::Checksum`].
    pub fn open_trusted(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::find(bytes, &|_, _| true)
    }

    #[inline(never)]
    fn find(bytes: &'a [u8], has_checksum: &dyn Fn(&[u8], u32) -> bool) -> Result<Self, Error> {
        if bytes.is_empty() || bytes.iter().zip(format::MAGIC).any(|(&byte, magic)| byte != magic) {
            return Err(Error::NotAnAsset);
        }
        let truncated = |needed| Error::Truncated { needed, found: bytes.len() };
        let header: &Header = first(bytes).ok_or(truncated(size_of::<Header>()))?;
        if !(1..=format::VERSION).contains(&header.version.get()) {
            return Err(Error::Unsupported);
        }
        let length = header.length.get() as usize;
        let bytes = bytes.get(..length).ok_or(truncated(length))?;
        if !has_checksum(bytes, header.checksum.get()) {
            return Err(Error::Checksum);
        }
        let table = bytes
            .get(size_of::<Header>()..)
            .and_then(|mut rest| {
                le::take::<Section>(&mut rest, header.section_count.get() as usize)
            })
            .ok_or(Error::Malformed { part: "section", index: 0 })?;
        for (section, index) in table.iter().zip(0..) {
            well_formed(contents(section, bytes).is_some(), "section", index)?;
            if section.flags.get() & Section::REQUIRED != 0 && !KNOWN.contains(&section.tag) {
                return Err(Error::Unsupported);
            }
        }

        let sections = Sections { table, bytes };
        let info: &Info = first(sections.items(format::INFO)?)
            .ok_or(Error::Malformed { part: "description", index: 0 })?;
        let mut asset = Self {
            bytes,
            checksum: header.checksum.get(),
            info,
            fragments: sections.table([format::FRAGMENTS, format::PACKED_FRAGMENTS])?,
            bonds: sections.table([format::BONDS, format::PACKED_BONDS])?,
            faces: sections.items(format::FACES)?,
            meshes: sections.items(format::MESHES)?,
            hulls: sections.items(format::HULLS)?,
            names: sections.items(format::NAMES)?,
            cutting: first(sections.items(format::CUTTING)?).unwrap_or(&Cutting::DEFAULT),
            anchors: sections.items(format::ANCHORS)?,
            bonds_by_higher: sections.items(format::BONDS_BY_HIGHER)?,
            polygons: sections.items(format::POLYGONS)?,
            chunks: sections.items(format::LEVELS)?,
            whole: first(sections.items(format::WHOLE)?),
            strengths: sections.items(format::STRENGTH)?,
            unit_area: 0.0,
            has_pins: header.version.get() == 1,
            is_anchored: false,
        };
        let may_be_none = asset.has_mixed_strengths();
        let is_strength = |pascals: &F32| {
            pascals.get().is_finite()
                && (pascals.get() > 0.0 || may_be_none && pascals.get() == 0.0)
        };
        well_formed(asset.strengths.iter().all(is_strength), "strength", 0)?;
        asset.unit_area = asset.mean_area();
        let mut fragments = (0..).map_while(|index| asset.fragments.get(index));
        asset.is_anchored = fragments.any(|record| record.has(FragmentRecord::ANCHORED));
        Ok(asset)
    }

    /// That of the bonds, or with none of the anchors, or with neither of the sides of the box.
    fn mean_area(&self) -> f32 {
        let Table { whole, packed } = self.bonds;
        let whole = if self.bonds.len() == 0 { self.anchors } else { whole };
        let size = self.bounds().size();
        let sides = (size.x * size.y + size.y * size.z + size.z * size.x) / 3.0;
        format::mean_area(whole, packed).unwrap_or(sides)
    }
}

struct Sections<'a> {
    table: &'a [Section],
    bytes: &'a [u8],
}

impl<'a> Sections<'a> {
    /// The items of the first section with this tag. A missing section has none.
    fn items<T: Pod>(&self, tag: Tag) -> Result<&'a [T], Error> {
        Ok(bytemuck::try_cast_slice(self.bytes_of(tag, size_of::<T>())?).unwrap_or_default())
    }

    /// Packed records count only if there are no whole ones.
    fn table<W: Pod, P: Pod>(&self, tags: [Tag; 2]) -> Result<Table<'a, W, P>, Error> {
        let whole = self.items(tags[0])?;
        Ok(Table { whole, packed: if whole.is_empty() { self.items(tags[1])? } else { &[] } })
    }

    #[inline(never)]
    fn bytes_of(&self, tag: Tag, item_bytes: usize) -> Result<&'a [u8], Error> {
        match self.table.iter().zip(0..).find(|(section, _)| section.tag == tag) {
            None => Ok(&[]),
            Some((section, index)) => contents(section, self.bytes)
                .filter(|bytes| bytes.len().is_multiple_of(item_bytes))
                .ok_or(Error::Malformed { part: "section", index }),
        }
    }
}

fn contents<'a>(section: &Section, asset: &'a [u8]) -> Option<&'a [u8]> {
    Span { first: section.offset, count: section.length }.of(asset)
}

fn first<T: Pod>(mut bytes: &[u8]) -> Option<&T> {
    le::take(&mut bytes, 1)?.first()
}
