//! The DXC front end. It runs in a worker process, since DXC can crash or hang.

use std::sync::OnceLock;

use hassle_rs::{Dxc, DxcIncludeHandler, HassleError};

use super::interface::{FrontEnd, Locations};
use crate::model::program::build::BuildError;
use crate::shader::includes::Includes;
use crate::shader::job::{DebugInfo, Source};

/// DXC garbles an argument that isn't ASCII, so it knows each folder of the search path by a name
/// that is.
struct Handler<'i, 's>(&'i mut Includes<'s>);

fn in_ascii(folder: &str) -> String {
    let spelled = folder.chars().map(|letter| match letter {
        '\\' => "/".into(),
        _ if letter.is_ascii() => letter.to_string(),
        _ => format!("%{:x}", u32::from(letter)),
    });
    spelled.collect()
}

impl DxcIncludeHandler for Handler<'_, '_> {
    fn load_source(&mut self, filename: String) -> Option<String> {
        let (filename, folders) = (filename.replace('\\', "/"), self.0.search_path());
        let renamed = folders.into_iter().filter(|folder| !folder.is_ascii());
        let real = renamed
            .filter_map(|folder| {
                Some(format!(
                    "{folder}{}",
                    filename.strip_prefix(&in_ascii(&folder))?
                ))
            })
            .min_by_key(String::len);
        self.0.load(&real.unwrap_or(filename))
    }
}

fn tool_error(error: HassleError) -> BuildError {
    BuildError::Tool(match error {
        // The cause may be a missing dependency of the library, so it is passed on whole.
        HassleError::LoadLibraryError { inner, .. } => inner.to_string(),
        other => other.to_string(),
    })
}

pub struct DxcFrontEnd;

impl FrontEnd for DxcFrontEnd {
    fn name(&self) -> &'static str {
        "DXC"
    }

    fn compile(
        &self,
        job: &Source,
        includes: &mut Includes,
        locations: &Locations,
    ) -> Result<Vec<u32>, BuildError> {
        match compile(job, includes, locations, &[]) {
            // The flag also turns `half` and the `min16` types into 16-bit ones, so it is given
            // only to a kernel that needs it.
            Err(BuildError::Source(errors)) if errors.contains("16_t") => {
                compile(job, includes, locations, &["-enable-16bit-types"])
            }
            other => other,
        }
    }
}

/// DXC converts file names by the locale `en_US.UTF-8`, or where a machine lacks that, by the
/// process's. In the C locale, it garbles any that isn't ASCII.
#[cfg(unix)]
#[allow(unsafe_code, reason = "DXC reads the C library's locale")]
fn use_utf8_names() {
    // SAFETY: the name is a C string, and no other thread of a worker uses the locale.
    unsafe { nix::libc::setlocale(nix::libc::LC_ALL, c"C.UTF-8".as_ptr()) };
}

/// The library stays loaded for the life of the worker.
fn library(locations: &Locations) -> Result<&'static Dxc, BuildError> {
    static LOADED: OnceLock<Result<Dxc, BuildError>> = OnceLock::new();
    let loaded = LOADED.get_or_init(|| {
        #[cfg(unix)]
        use_utf8_names();
        Dxc::new(Some(locations.dxc.clone())).map_err(tool_error)
    });
    loaded.as_ref().map_err(Clone::clone)
}

fn compile(
    job: &Source,
    includes: &mut Includes,
    locations: &Locations,
    extra: &[&str],
) -> Result<Vec<u32>, BuildError> {
    let dxc = library(locations)?;
    let compiler = dxc.create_compiler().map_err(tool_error)?;
    let blobs = dxc.create_library().map_err(tool_error)?;
    let source = job.sources.get(&job.entry).map_or("", String::as_str);
    let blob = blobs
        .create_blob_with_encoding_from_str(source)
        .map_err(tool_error)?;

    // Optimizing is spirv-opt's job. DXC still legalizes at -O0.
    let target = format!(
        "-fspv-target-env=vulkan{}",
        job.dialect.vulkan.unwrap_or_default()
    );
    let mut arguments = vec!["-spirv", &target, "-O0", "-no-warnings"];
    arguments.extend(
        job.dialect
            .hlsl_version
            .iter()
            .flat_map(|year| ["-HV", year]),
    );
    arguments.extend(extra);
    let folders: Vec<_> = includes
        .search_path()
        .iter()
        .map(|it| in_ascii(it))
        .collect();
    arguments.extend(folders.iter().flat_map(|folder| ["-I", folder]));
    arguments.extend(match job.debug_info {
        DebugInfo::None => None,
        DebugInfo::Lines => Some("-fspv-debug=line"),
        DebugInfo::Full => Some("-fspv-debug=vulkan-with-source"),
    });
    // For debug information, DXC reads each file from the disk, past the include handler.
    let on_disk = (job.debug_info != DebugInfo::None).then(|| includes.enter_copy());
    let _on_disk = on_disk.transpose()?;
    let defines: Vec<_> = job
        .defines
        .iter()
        .map(|(name, value)| (name.as_str(), Some(value.as_str())))
        .collect();
    let profile = match (job.own_entry_point(), extra) {
        (Some(_), _) => "cs_6_6",
        (None, []) => "cs_6_0",
        (None, _) => "cs_6_2",
    };
    match compiler.compile(
        &blob,
        &job.entry,
        job.own_entry_point().unwrap_or("main"),
        profile,
        &arguments,
        Some(&mut Handler(includes)),
        &defines,
    ) {
        Ok(result) => Ok(result.get_result().map_err(tool_error)?.to_vec()),
        // Read only after a failure: hassle-rs makes a null slice of an empty error blob.
        Err((result, _)) => {
            let errors = result.get_error_buffer().map_err(tool_error)?;
            Err(BuildError::Source(
                blobs
                    .get_blob_as_string(&errors.into())
                    .map_err(tool_error)?,
            ))
        }
    }
}
