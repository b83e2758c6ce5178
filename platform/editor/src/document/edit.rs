//! A change to one file, which gives back the change that undoes it.

use std::ops::Range;

/// Bytes to put in place of others.
#[derive(Clone, Debug)]
pub struct Splice(pub Range<usize>, pub Vec<u8>);

#[derive(Clone, Debug)]
pub struct Edit {
    pub path: String,
    /// In order, and apart.
    splices: Vec<Splice>,
    /// Whether there is such a file afterwards.
    exists: bool,
}

impl Edit {
    pub fn new(path: String, splices: Vec<Splice>) -> Self {
        Self { path, splices, exists: true }
    }

    /// What turns `old` into `new`. `None` is no file.
    pub fn between(path: String, old: Option<&[u8]>, new: Option<&[u8]>) -> Self {
        let (exists, old, new) = (new.is_some(), old.unwrap_or_default(), new.unwrap_or_default());
        let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let (old_rest, new_rest) = (old[head..].iter().rev(), new[head..].iter().rev());
        let tail = old_rest.zip(new_rest).take_while(|(old, new)| old == new).count();
        Self {
            path,
            splices: vec![Splice(head..old.len() - tail, new[head..new.len() - tail].into())],
            exists,
        }
    }

    pub fn changes(&self, file: Option<&[u8]>) -> bool {
        let differs =
            |file: &[u8]| self.splices.iter().any(|Splice(span, bytes)| file[span.clone()] != *bytes);
        file.is_some() != self.exists || file.is_some_and(differs)
    }

    /// Changes `file`, and becomes the edit that changes it back.
    pub fn apply(&mut self, file: &mut Option<Vec<u8>>) {
        let exists = std::mem::replace(&mut self.exists, file.is_some());
        let old = file.take().unwrap_or_default();
        let (mut new, mut copied) = (Vec::with_capacity(old.len()), 0);
        for splice in &mut self.splices {
            let Splice(span, bytes) = &*splice;
            new.extend_from_slice(&old[copied..span.start]);
            new.extend_from_slice(bytes);
            copied = span.end;
            *splice = Splice(new.len() - bytes.len()..new.len(), old[span.clone()].into());
        }
        new.extend_from_slice(&old[copied..]);
        *file = exists.then_some(new);
    }
}
