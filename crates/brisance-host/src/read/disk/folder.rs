//! The files around a model on a disk.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::{file, name_of};
use crate::read::Error;
use crate::read::store::{Check, File, Refusal, Store};

/// A folder's entries by their names in lower case. `None` is a name that fits several.
type Listing = HashMap<String, Option<PathBuf>>;

pub(super) struct Folder {
    /// The model's folder, with links resolved.
    root: PathBuf,
    allows_outside: bool,
    listings: HashMap<PathBuf, Listing>,
    /// Every file that was found, allowed or not, with its index in `paths`.
    ids: BTreeMap<PathBuf, usize>,
    paths: Vec<PathBuf>,
}

impl Folder {
    pub(super) fn of(model: &Path, allows_outside: bool) -> Self {
        let root = model.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        Self {
            root,
            allows_outside,
            listings: HashMap::new(),
            ids: BTreeMap::new(),
            paths: Vec::new(),
        }
    }

    /// The files that the model refers to, whether or not they were read.
    pub(super) fn into_referred(self) -> impl Iterator<Item = PathBuf> {
        self.ids.into_keys()
    }

    /// The regular file at a relative path, with links resolved. Devices and pipes could block.
    /// Case is ignored where the exact name is missing.
    fn resolve(&mut self, base: &Path, relative: &str) -> Option<PathBuf> {
        let mut path = base.join(relative);
        if !path.exists() {
            path = base.to_owned();
            for step in relative.split('/') {
                path = match step {
                    "" | "." => continue,
                    ".." => path.parent()?.to_owned(),
                    _ => {
                        let listing = self.listings.entry(path).or_insert_with_key(|at| list(at));
                        listing.get(&step.to_lowercase())?.clone()?
                    }
                };
            }
        }
        path.canonicalize().ok().filter(|path| path.is_file())
    }
}

impl Store for Folder {
    fn find(&mut self, beside: Option<&File>, relative: &str) -> Result<File, Refusal> {
        let base = beside.and_then(|file| self.paths[file.id].parent()).unwrap_or(&self.root);
        let base = base.to_owned();
        let path = self.resolve(&base, relative).ok_or(Refusal::Missing)?;
        let id = *self.ids.entry(path.clone()).or_insert_with(|| {
            self.paths.push(path.clone());
            self.paths.len() - 1
        });
        if !self.allows_outside && !path.starts_with(&self.root) {
            return Err(Refusal::Outside);
        }
        Ok(File { id, name: name_of(&path) })
    }

    fn load(&self, file: &File, check: &mut Check) -> Result<Vec<u8>, Error> {
        Ok(file::read(&self.paths[file.id], |start, length| check(start, length.unwrap_or(0)))?.1)
    }
}

fn list(folder: &Path) -> Listing {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    let mut listing = Listing::new();
    for path in paths {
        let name = name_of(&path).to_lowercase();
        if !name.is_ascii() {
            // What a reference in Latin-1 or the like decodes to, which must mean one file.
            let undecoded = listing.entry(name.replace(|c: char| !c.is_ascii(), "\u{fffd}"));
            undecoded.and_modify(|known| *known = None).or_insert(Some(path.clone()));
        }
        if !name.contains('\u{fffd}') {
            listing.insert(name, Some(path));
        }
    }
    listing
}
