//! Every way in which a call can fail.

/// Why a call failed. A call that fails changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The bytes do not start as an asset does.
    #[error("this is not a Brisance asset: `brisance bake` makes one from a model")]
    NotAnAsset,
    /// The bytes do not start as a saved body does.
    #[error("this is not a saved body: pass what `Body::save` wrote")]
    NotASavedBody,
    /// The bytes are of a version, or need a feature, that this version does not know.
    #[error("the data needs a later version of Brisance: upgrade, or make it again with this one")]
    Unsupported,
    /// The bytes end early.
    #[error("the data is cut short, at {found} bytes of at least {needed}: copy it again")]
    #[non_exhaustive]
    Truncated {
        /// The least that there should be.
        needed: usize,
        /// How many there are.
        found: usize,
    },
    /// The bytes have changed since they were written.
    #[error("the data does not match its checksum: it is damaged, so copy or make it again")]
    Checksum,
    /// The checksum holds, but what it covers breaks the format's rules.
    #[error("{part} {index} breaks the format's rules: make the data again")]
    #[non_exhaustive]
    Malformed {
        /// The kind of thing that is wrong.
        part: &'static str,
        /// Which of them.
        index: u32,
    },
    /// The state was made for another asset.
    #[error("the state is not that of a body of this asset")]
    WrongAsset,
    /// A buffer is too small.
    #[error("the buffer has {found} bytes, and needs {needed}")]
    #[non_exhaustive]
    BufferTooSmall {
        /// How many bytes are enough.
        needed: usize,
        /// How many there are.
        found: usize,
    },
    /// An argument is out of range.
    #[error("{name} must be {expected}")]
    #[non_exhaustive]
    InvalidArgument {
        /// The argument.
        name: &'static str,
        /// What it may be.
        expected: &'static str,
    },
}

impl Error {
    /// An [`Error::InvalidArgument`], for the layers above.
    pub const fn invalid_argument(name: &'static str, expected: &'static str) -> Self {
        Self::InvalidArgument { name, expected }
    }
}

/// Refuses the argument `name` unless it is `valid`.
pub(crate) fn require(
    valid: bool,
    name: &'static str,
    expected: &'static str,
) -> Result<(), Error> {
    if valid { Ok(()) } else { Err(Error::InvalidArgument { name, expected }) }
}

/// Refuses item `index` of `part` unless it is `valid`.
pub(crate) fn well_formed(valid: bool, part: &'static str, index: u32) -> Result<(), Error> {
    if valid { Ok(()) } else { Err(Error::Malformed { part, index }) }
}
