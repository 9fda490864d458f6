//! Zip archives: listing their files, and opening one.

use super::stream::{Decompressor, Stream};
use crate::error::{Error, Result};
use std::io::{Read, Seek};
use zip::ZipArchive;
use zip::result::ZipError;

trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

/// One of the files in an archive.
#[derive(Clone)]
pub(crate) struct Member {
    index: usize,
    /// Its name, with any folders.
    pub(crate) path: String,
}

impl Member {
    /// Its name without any folders.
    pub(crate) fn file_name(&self) -> &str {
        self.path.rsplit(['/', '\\']).next().unwrap_or(&self.path)
    }

    /// Whether it is a folder, a hidden file, or one of those that macOS adds to an archive.
    fn is_hidden(&self) -> bool {
        let name = self.file_name();
        name.is_empty() || name.starts_with('.') || self.path.starts_with("__MACOSX")
    }
}

pub(crate) struct Archive {
    zip: ZipArchive<Box<dyn Seekable>>,
    /// Every file that is not hidden.
    pub(crate) members: Vec<Member>,
}

/// Whether a stream that starts with these four bytes is a zip.
pub(crate) fn is_zip(start: &[u8]) -> bool {
    matches!(start, [b'P', b'K', 3, 4] | [b'P', b'K', 5, 6])
}

fn zip_error(cause: ZipError) -> Error {
    let problem = match cause {
        ZipError::Io(cause) if cause.raw_os_error().is_some() => return cause.into(),
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            "cannot be read"
        }
        _ => "is cut off or damaged",
    };
    Error::input(format!("the zip {problem}: {cause}")).caused_by(cause)
}

impl Archive {
    pub(crate) fn new(bytes: impl Read + Seek + 'static) -> Result<Archive> {
        let zip = ZipArchive::new(Box::new(bytes) as Box<dyn Seekable>).map_err(zip_error)?;
        let member = |index| {
            let path = zip.name_for_index(index)?.ok()?.into_owned();
            Some(Member { index, path }).filter(|member| !member.is_hidden())
        };
        let members = (0..zip.len()).filter_map(member).collect();
        Ok(Archive { zip, members })
    }

    pub(crate) fn open(&mut self, member: &Member) -> Result<Stream<'_>> {
        let decoder = self.zip.by_index(member.index).map_err(zip_error)?;
        Ok(Box::new(Decompressor {
            name: "zip",
            decoder,
        }))
    }

    /// The file with this name in the same folder as another member, or else in any folder.
    pub(crate) fn find(&self, file_name: &str, beside: &Member) -> Option<Member> {
        let folder = beside.path.strip_suffix(beside.file_name())?;
        let named = self
            .members
            .iter()
            .filter(|member| member.file_name() == file_name);
        named
            .min_by_key(|member| member.path.strip_prefix(folder) != Some(file_name))
            .cloned()
    }
}
