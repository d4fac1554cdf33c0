//! The shader source that is built into the binary.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use super::names::{self, Sources};
use crate::files;

/// Where a compiler finds the built-in sources.
pub const LIBRARY_FOLDER: &str = "subgroup-bench";

static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// sgb_scan.h, and all that it may include.
pub static LIBRARY: LazyLock<Sources> = LazyLock::new(|| {
    let mut library: Sources = ["core", "scan", "device", "sort"]
        .into_iter()
        .flat_map(files_in)
        .collect();
    library.extend(names::generated_files(&library));
    library
});

/// The library and the harness.
pub static BUILT_IN: LazyLock<Arc<Sources>> = LazyLock::new(|| {
    Arc::new(
        LIBRARY
            .clone()
            .into_iter()
            .chain(files_in("harness"))
            .collect(),
    )
});

/// What a kernel file is compiled with: the library, and a harness that shares nothing with it.
pub static BESIDE_KERNEL: LazyLock<Sources> = LazyLock::new(|| {
    let files = BUILT_IN.iter();
    let renamed = files.map(|(name, text)| (for_harness(name), for_harness(text)));
    renamed.chain(LIBRARY.clone()).collect()
});

/// The same text with the library's names under the harness's prefix. That leaves them all to a
/// kernel file, which may bring an export, or an edited or older library.
pub fn for_harness(text: &str) -> String {
    text.replace("sgb_", "bench_sgb_")
        .replace("Sgb", "BenchSgb")
        .replace("SGB_", "BENCH_SGB_")
}

/// Of a file under shaders/. A Windows checkout may have CRLF, which would change hashes and
/// break line splices.
pub fn text_of(path: impl AsRef<Path>) -> String {
    let text = SHADERS.get_file(path).and_then(|file| file.contents_utf8());
    text.unwrap_or_default().replace("\r\n", "\n")
}

fn files_in(folder: &str) -> impl Iterator<Item = (String, String)> + use<> {
    let files = SHADERS.get_dir(folder).into_iter().flat_map(Dir::files);
    files.map(|file| (files::name_of(file.path()), text_of(file.path())))
}

/// Whether a file that a module's debug information names is one of ours.
pub fn is_built_in(file: &str) -> bool {
    let path = Path::new(file.trim_start_matches("./"));
    let folder = path.parent().and_then(Path::file_name);
    let name = files::name_of(path);
    BESIDE_KERNEL.contains_key(&name)
        && (name.starts_with("bench") || folder == Some(LIBRARY_FOLDER.as_ref()))
}
