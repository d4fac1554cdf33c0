//! The DXC front end. It runs in a worker process, since DXC can crash or hang.

use hassle_rs::{Dxc, DxcIncludeHandler, HassleError};

use super::{FrontEnd, Locations};
use crate::model::build::BuildError;
use crate::shader::job::Source;
use crate::shader::sources::{self, Sources};

struct Includes<'a>(&'a Sources);

impl DxcIncludeHandler for Includes<'_> {
    fn load_source(&mut self, filename: String) -> Option<String> {
        sources::find(self.0, &filename).cloned()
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

    fn compile(&self, job: &Source, locations: &Locations) -> Result<Vec<u32>, BuildError> {
        // Declared first, and so dropped last: the rest lives in its library.
        let dxc = Dxc::new(Some(locations.dxc.clone())).map_err(tool_error)?;
        let compiler = dxc.create_compiler().map_err(tool_error)?;
        let blobs = dxc.create_library().map_err(tool_error)?;
        let source = job.sources.get(&job.entry).map_or("", String::as_str);
        let blob = blobs
            .create_blob_with_encoding_from_str(source)
            .map_err(tool_error)?;

        // Optimizing is spirv-opt's job. DXC still legalizes at -O0.
        let mut arguments = vec![
            "-spirv",
            "-fspv-target-env=vulkan1.1",
            "-O0",
            "-no-warnings",
        ];
        arguments.extend(job.debug_info.then_some("-fspv-debug=vulkan-with-source"));
        // For debug information, DXC reads each file from the disk, past the include handler.
        let on_disk = job.debug_info.then(|| sources::enter_copy_of(&job.sources));
        let _on_disk = on_disk.transpose()?;
        let defines: Vec<_> = job
            .defines
            .iter()
            .map(|(name, value)| (name.as_str(), Some(value.as_str())))
            .collect();
        let mut includes = Includes(&job.sources);
        match compiler.compile(
            &blob,
            &job.entry,
            "main",
            "cs_6_0",
            &arguments,
            Some(&mut includes),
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
}
