//! Packs that are not on a disk: those that a program makes or embeds, and the built-in ones.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, DirEntry, include_dir};

pub(super) type Bytes = Arc<Cow<'static, [u8]>>;

pub(super) static BUILT_IN: LazyLock<PackFiles> = LazyLock::new(|| {
    static RULES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/rules");
    PackFiles::embedded(&RULES)
});

/// A folder of packs, held in memory. It is read as one on a disk is, and is cheap to clone.
///
/// [`embed_packs!`](crate::embed_packs) makes one of a folder that a game ships in its binary.
#[derive(Clone, Default)]
pub struct PackFiles(Arc<BTreeMap<String, Bytes>>);

impl PackFiles {
    /// Adds a file, or replaces it. Its path starts with its pack's name, as in `my_game/pack.ron`.
    #[must_use]
    pub fn with(mut self, path: &str, contents: impl Into<Vec<u8>>) -> Self {
        self.insert(path, Cow::Owned(contents.into()));
        self
    }

    pub(super) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    #[doc(hidden)]
    pub fn embedded(folder: &Dir<'static>) -> Self {
        let (mut files, mut entries) = (Self::default(), Vec::from_iter(folder.entries()));
        while let Some(entry) = entries.pop() {
            match entry {
                DirEntry::Dir(inner) => entries.extend(inner.entries()),
                DirEntry::File(file) => files.insert(&file.path().to_string_lossy(), Cow::Borrowed(file.contents())),
            }
        }
        files
    }

    fn insert(&mut self, path: &str, contents: Cow<'static, [u8]>) {
        let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        Arc::make_mut(&mut self.0).insert(parts.join("/"), Arc::new(contents));
    }

    /// Each file's pack, its path inside that, and its contents.
    pub(super) fn files(&self) -> impl Iterator<Item = (&str, &str, &Bytes)> {
        self.0.iter().filter_map(|(path, bytes)| path.split_once('/').map(|(pack, inner)| (pack, inner, bytes)))
    }
}

impl std::fmt::Debug for PackFiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.0.keys()).finish()
    }
}

/// Puts a folder of packs in the binary, and gives it as [`PackFiles`].
///
/// ```
/// let mut options = turnwright::Options::default();
/// options.packs = turnwright::embed_packs!("$CARGO_MANIFEST_DIR/examples/cards/rules");
/// turnwright::Rulebook::load(&["cards"], &options)?;
/// # Ok::<(), turnwright::Error>(())
/// ```
///
/// Cargo does not see the folder change unless a build script prints `cargo::rerun-if-changed=FOLDER`.
#[macro_export]
macro_rules! embed_packs {
    ($folder:tt) => {{
        use $crate::include_dir;
        static FOLDER: include_dir::Dir<'_> = include_dir::include_dir!($folder);
        $crate::PackFiles::embedded(&FOLDER)
    }};
}
