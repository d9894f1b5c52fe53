//! An asset's fragments and bonds, in either form of record.
//!
//! Of a table's two slices one is empty. The whole records are tried first, and so cost nothing more.

use core::ops::Range;

use brisance_arena::le::U32;
use brisance_math::Vec3;

use super::Asset;
use crate::format::{BondRecord, FragmentHead, FragmentRecord, PackedBond, PackedFragment, Span};

#[derive(Clone, Copy)]
pub(crate) struct Table<'a, Whole, Packed> {
    pub whole: &'a [Whole],
    pub packed: &'a [Packed],
}

impl<Whole, Packed> Table<'_, Whole, Packed> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.whole.len() + self.packed.len()
    }
}

impl<'a> Table<'a, FragmentRecord, PackedFragment> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<Stored<'a>> {
        match self.whole.get(index as usize) {
            Some(record) => Some(Stored::Whole(record)),
            None => {
                core::hint::cold_path();
                self.packed.get(index as usize).map(Stored::Packed)
            }
        }
    }

    #[inline(always)]
    pub fn head(&self, index: u32) -> Option<&'a FragmentHead> {
        self.get(index).map(Stored::head)
    }
}

/// A fragment's record.
#[derive(Clone, Copy)]
pub(crate) enum Stored<'a> {
    Whole(&'a FragmentRecord),
    Packed(&'a PackedFragment),
}

impl<'a> Stored<'a> {
    #[inline(always)]
    pub fn head(self) -> &'a FragmentHead {
        match self {
            Self::Whole(record) => record.head(),
            Self::Packed(record) => &record.head,
        }
    }

    #[inline(always)]
    pub fn flags(self) -> u32 {
        match self {
            Self::Whole(record) => record.flags.get(),
            Self::Packed(record) => record.flags.get(),
        }
    }

    #[inline(always)]
    pub fn has(self, flag: u32) -> bool {
        self.flags() & flag != 0
    }

    /// The bonds of which this is the lower fragment.
    #[inline(always)]
    pub fn bonds(self) -> Span {
        match self {
            Self::Whole(record) => record.bonds,
            Self::Packed(record) => record.bonds(),
        }
    }

    /// All of it, which may be unpacked into `spare`.
    #[inline(always)]
    pub fn whole<'s>(self, spare: &'s mut Option<FragmentRecord>) -> &'s FragmentRecord
    where
        'a: 's,
    {
        match self {
            Self::Whole(record) => record,
            Self::Packed(record) => spare.insert(record.unpack()),
        }
    }
}

impl Table<'_, BondRecord, PackedBond> {
    #[inline(always)]
    pub fn ends(&self, index: u32) -> Option<[u32; 2]> {
        match self.whole.get(index as usize) {
            Some(record) => Some(record.ends()),
            None => self.packed.get(index as usize).map(PackedBond::ends),
        }
    }
}

impl<'a> Asset<'a> {
    /// A bond between fragments, which may be unpacked into `spare`.
    #[inline(always)]
    pub(crate) fn bond_record<'s>(
        &self,
        index: u32,
        spare: &'s mut Option<BondRecord>,
    ) -> Option<&'s BondRecord>
    where
        'a: 's,
    {
        self.bonds.whole.get(index as usize).or_else(|| self.unpack_bond(index, spare))
    }

    #[cold]
    #[inline(never)]
    fn unpack_bond<'s>(
        &self,
        index: u32,
        spare: &'s mut Option<BondRecord>,
    ) -> Option<&'s BondRecord> {
        Some(spare.insert(self.bonds.packed.get(index as usize)?.unpack(self.info, self.unit_area)))
    }

    /// Splits the next of some bonds off, with the index of the first: all that are whole records, or
    /// one that is packed. Of those it skips any whose centroid and reach are not `wanted`.
    #[inline(always)]
    pub(crate) fn take_bonds<'s>(
        &self,
        bonds: &mut Range<u32>,
        wanted: &dyn Fn(Vec3, f32) -> bool,
        spare: &'s mut Option<BondRecord>,
    ) -> Option<(&'s [BondRecord], u32)>
    where
        'a: 's,
    {
        if bonds.start == bonds.end {
            return None;
        }
        match self.bonds.whole.get(bonds.start as usize..bonds.end as usize) {
            Some(all) => Some((all, core::mem::replace(&mut bonds.start, bonds.end))),
            None => {
                let index = self.first_packed(bonds.clone(), wanted)?;
                bonds.start = index + 1;
                Some((core::slice::from_ref(self.unpack_bond(index, spare)?), index))
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn first_packed(&self, bonds: Range<u32>, wanted: &dyn Fn(Vec3, f32) -> bool) -> Option<u32> {
        let ball = |index| Some((self.bonds.packed.get(index as usize)?.ball(self.info), index));
        Some(bonds.map_while(ball).find(|&((centroid, reach), _)| wanted(centroid, reach))?.1)
    }

    /// The stored health of each bond and then each anchor, when it is whole.
    pub(crate) fn full_healths(&self) -> impl Iterator<Item = U32> {
        let packed =
            self.bonds.packed.iter().map(|at| BondRecord::health_of(at.area(), self.unit_area));
        packed.chain(self.bonds.whole.iter().chain(self.anchors).map(|bond| bond.health))
    }

    /// The bonds by their higher fragments: all, or none.
    #[inline(always)]
    pub(super) fn order(&self) -> Table<'a, U32, PackedBond> {
        Table { whole: self.bonds_by_higher, packed: self.bonds.packed }
    }

    /// The higher fragment and the index of the bond at a place in that order.
    #[inline(always)]
    pub(super) fn by_higher(&self, place: u32) -> Option<(u32, u32)> {
        let index = self.order().index_at(place)?;
        Some((self.bonds.ends(index)?[1], index))
    }
}

impl Table<'_, U32, PackedBond> {
    #[inline(always)]
    pub(super) fn index_at(&self, place: u32) -> Option<u32> {
        match self.whole.get(place as usize) {
            Some(index) => Some(index.get()),
            None => Some(self.packed.get(place as usize)?.by_higher.get().into()),
        }
    }
}
