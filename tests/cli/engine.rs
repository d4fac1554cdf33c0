//! Compiles and runs a shader as an engine would, with no help from the program.

use std::path::Path;
use std::sync::Mutex;

use crate::support::*;

/// What an output holds where the shader didn't write.
pub const UNTOUCHED: u32 = 0xabab_abab;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Toolchain {
    Dxc,
    /// DXC for Direct3D 12, whose output nothing here runs.
    Dxil,
    Shaderc,
    Glsl,
    Slang,
}

impl Toolchain {
    /// Those that make SPIR-V.
    pub fn for_vulkan() -> Vec<Self> {
        let mut all = vec![Self::Dxc, Self::Shaderc, Self::Glsl, Self::Slang];
        all.retain(|toolchain| toolchain.is_here());
        all
    }

    pub fn is_here(self) -> bool {
        match self {
            Self::Dxc | Self::Dxil => have("DXC", dxc().exists()),
            Self::Shaderc | Self::Glsl => true,
            Self::Slang => have("slangc", slangc().exists()),
        }
    }

    /// The value of `--lang`.
    pub fn language(self) -> &'static str {
        match self {
            Self::Dxc | Self::Dxil | Self::Shaderc => "hlsl",
            Self::Glsl => "glsl",
            Self::Slang => "slang",
        }
    }

    /// Of a whole shader.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Glsl => "comp",
            other => other.language(),
        }
    }

    /// As an export's header gives it.
    pub fn command(self) -> &'static str {
        match self {
            Self::Dxc => {
                "dxc -spirv -fspv-target-env=vulkan1.1 -fspv-extension=KHR -T cs_6_0 -E main -O0"
            }
            Self::Dxil => "dxc -T cs_6_0 -E main -Wno-ignored-attributes",
            Self::Shaderc => "glslc -x hlsl -fshader-stage=compute --target-env=vulkan1.1",
            Self::Glsl => "glslc --target-env=vulkan1.1",
            Self::Slang => {
                "slangc -target spirv -profile spirv_1_3 -entry main -stage compute -O0 \
                 -capability spvGroupNonUniform+spvGroupNonUniformBallot+spvGroupNonUniformShuffle"
            }
        }
    }

    /// The module, or the diagnostics. A warning is an error. Includes are beside the file.
    pub fn compile(self, sandbox: &Sandbox, file: &str) -> Result<Vec<u8>, String> {
        let path = sandbox.path(file);
        let (_, flags) = self.command().split_once(' ').unwrap();
        match self {
            Self::Dxc | Self::Dxil => with_dxc(&path, flags),
            Self::Shaderc => with_shaderc(&path, shaderc::SourceLanguage::HLSL),
            Self::Glsl => with_shaderc(&path, shaderc::SourceLanguage::GLSL),
            Self::Slang => with_slang(sandbox, file, flags),
        }
    }

    /// Binding 1 after the shader in `file` has run. It has `words` words.
    #[track_caller]
    pub fn run(self, sandbox: &Sandbox, file: &str, input: &[u32], launch: Launch) -> Vec<u32> {
        let module = self.compile(sandbox, file);
        let module = module.unwrap_or_else(|errors| panic!("{self:?}, {file}: {errors}"));
        sandbox.write("module.spv", module);
        launch.run(sandbox, input)
    }
}

impl Launch {
    /// The same for the sandbox's `module.spv`.
    #[track_caller]
    pub fn run(self, sandbox: &Sandbox, input: &[u32]) -> Vec<u32> {
        sandbox.write("input.bin", bytemuck::cast_slice(input));
        let blank = vec![UNTOUCHED; self.words];
        sandbox.write("output.bin", bytemuck::cast_slice(&blank));
        let Launch { groups, count, .. } = self;
        let arguments = format!("module.spv input.bin output.bin {groups} {count}");
        let command = sandbox.program(example("run_shader").to_str().unwrap(), &arguments);
        sandbox.finish(sandbox.spawn(command)).exits(0);
        sandbox.words("output.bin")
    }
}

#[derive(Clone, Copy)]
pub struct Launch {
    pub groups: usize,
    /// The first push constant.
    pub count: usize,
    /// The size of the output.
    pub words: usize,
}

pub fn random_words(count: usize) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(7);
    (0..count).map(|_| rng.u32(..)).collect()
}

struct Beside<'a>(&'a Path);

impl hassle_rs::DxcIncludeHandler for Beside<'_> {
    fn load_source(&mut self, name: String) -> Option<String> {
        std::fs::read_to_string(self.0.with_file_name(name)).ok()
    }
}

fn with_dxc(path: &Path, flags: &str) -> Result<Vec<u8>, String> {
    let flags = flags.replace("-T cs_6_0 -E main", "-WX");
    let (profile, arguments) = ("cs_6_0", &flags.split(' ').collect::<Vec<_>>());
    // DXC can race with itself across threads.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let dxc = hassle_rs::Dxc::new(Some(dxc())).unwrap();
    let (compiler, blobs) = (
        dxc.create_compiler().unwrap(),
        dxc.create_library().unwrap(),
    );
    let source = std::fs::read_to_string(path).unwrap();
    let blob = blobs.create_blob_with_encoding_from_str(&source).unwrap();
    let includes = &mut Beside(path);
    let name = "shader.hlsl";
    match compiler.compile(&blob, name, "main", profile, arguments, Some(includes), &[]) {
        Ok(result) => Ok(result.get_result().unwrap().to_vec()),
        Err((result, _)) => {
            let errors = result.get_error_buffer().unwrap();
            Err(blobs.get_blob_as_string(&errors.into()).unwrap())
        }
    }
}

fn with_shaderc(path: &Path, language: shaderc::SourceLanguage) -> Result<Vec<u8>, String> {
    let mut options = shaderc::CompileOptions::new().unwrap();
    options.set_source_language(language);
    options.set_warnings_as_errors();
    let version = shaderc::EnvVersion::Vulkan1_1 as u32;
    options.set_target_env(shaderc::TargetEnv::Vulkan, version);
    options.set_include_callback(|name, _, _, _| {
        let content = std::fs::read_to_string(path.with_file_name(name));
        Ok(shaderc::ResolvedInclude {
            resolved_name: name.into(),
            content: content.map_err(|error| error.to_string())?,
        })
    });
    let source = std::fs::read_to_string(path).unwrap();
    let (compiler, kind) = (
        shaderc::Compiler::new().unwrap(),
        shaderc::ShaderKind::DefaultCompute,
    );
    let built = compiler.compile_into_spirv(&source, kind, "shader", "main", Some(&options));
    let built = built.map_err(|error| error.to_string())?;
    Ok(built.as_binary_u8().to_vec())
}

fn with_slang(sandbox: &Sandbox, file: &str, flags: &str) -> Result<Vec<u8>, String> {
    let arguments = format!("{file} {flags} -o slang.spv");
    let command = sandbox.program(slangc().to_str().unwrap(), &arguments);
    let ran = sandbox.finish(sandbox.spawn(command));
    if ran.status != Some(0) || !ran.err.is_empty() {
        return Err(ran.err);
    }
    Ok(std::fs::read(sandbox.path("slang.spv")).unwrap())
}
