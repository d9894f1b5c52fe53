//! What stays in a module between requests.

use crate::{Request, Result};

/// Objects that JavaScript knows by number.
pub struct Handles<T>(Vec<Option<T>>);

impl<T> Default for Handles<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Handles<T> {
    /// Keeps an object, and gives its number.
    pub fn add(&mut self, object: T) -> u32 {
        let index = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(None);
        }
        self.0[index] = Some(object);
        index as u32
    }

    /// The object that a request names.
    pub fn get(&mut self, request: &mut Request<'_>) -> Result<&mut T> {
        Ok(self.slot(request)?.as_mut().ok_or("this object has been freed")?)
    }

    /// Drops the object that a request names.
    pub fn free(&mut self, request: &mut Request<'_>) -> Result<()> {
        self.slot(request).map(|slot| *slot = None)
    }

    fn slot(&mut self, request: &mut Request<'_>) -> Result<&mut Option<T>> {
        let handle = request.need("handle", Request::count)?;
        Ok(self.0.get_mut(handle as usize).ok_or("there is no such object")?)
    }
}
