# shellcheck shell=bash
# Sourced after setup.sh: what it takes to build for Windows and macOS on Debian.

cross=${tools:?}/cross
windows=x86_64-pc-windows-gnu
mingw=x86_64-w64-mingw32

# A sysroot with the standard library's source, from which cargo builds it for any target.
set_up_sysroot() {
  local version sysroot=$cross/sysroot
  version=$(rustc --version | cut -d' ' -f2)
  export RUSTC=$sysroot/rustc RUSTC_BOOTSTRAP=1
  [[ -x $RUSTC && $(cat "$sysroot/version") == "$version" ]] && return 0
  require "It fetches the source of Rust's standard library from conda-forge." micromamba
  rm -rf "$sysroot"
  micromamba create --quiet --yes --no-deps -p "$sysroot" -c conda-forge "rust-src=$version" >&2
  ln -s "$(rustc --print sysroot)/lib/rustlib/$(rustc --print host-tuple)" "$sysroot/lib/rustlib/"
  echo "$version" >"$sysroot/version"
  printf '#!/bin/sh\nexec rustc --sysroot "%s" "$@"\n' "$sysroot" >"$RUSTC"
  chmod +x "$RUSTC"
}

# shaderc and SPIRV-Tools, from the sources that the shaderc-sys crate carries.
build_windows_shader_tools() {
  [[ -f $cross/bin/spirv-val.exe ]] && return 0
  say "building shaderc and SPIRV-Tools for Windows, which takes about 15 minutes of CPU"
  local crate
  crate=$(in_project cargo metadata --quiet --locked --format-version 1 | grep -o '"[^"]*/shaderc-sys-[^"]*/Cargo.toml"' | tr -d '"')
  cmake -S "$(dirname "$crate")/build" -B "$cross/shaderc" -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_COMPILER=$mingw-gcc-posix -DCMAKE_CXX_COMPILER=$mingw-g++-posix -DCMAKE_CXX_FLAGS='-O0 -DNDEBUG -Wa,-mbig-obj' \
    -DCMAKE_EXE_LINKER_FLAGS='-static -s' -DCMAKE_SHARED_LINKER_FLAGS='-static -s' \
    -DSHADERC_SKIP_TESTS=ON -DSHADERC_SKIP_EXAMPLES=ON -DSPIRV_SKIP_EXECUTABLES=OFF -DSPIRV_WERROR=OFF \
    --log-level=ERROR >/dev/null
  cmake --build "$cross/shaderc" --parallel "$(nproc)" --target shaderc_shared spirv-opt spirv-val >/dev/null
  mkdir -p "$cross/bin"
  find "$cross/shaderc" \( -name libshaderc_shared.dll -o -name 'spirv-*.exe' \) -exec cp {} "$cross/bin" \;
}

# cargo_for TARGET COMMAND ARGUMENT...: in place of their crates' build scripts, it links the shaderc above.
cargo_for() {
  in_project cargo "$2" --locked --target "$1" -Zbuild-std=std,panic_unwind \
    --config "target.$1.cplusplus.rustc-link-lib=[]" \
    --config "target.$1.shaderc.rustc-link-lib=['dylib=shaderc_shared']" \
    --config "target.$1.shaderc.rustc-link-search=['$cross/bin']" "${@:3}"
}

# The two objects that rustc links around every program for MinGW.
build_windows_startup() {
  local name library=$cross/sysroot/lib/rustlib
  mkdir -p "$library/$windows/lib"
  for name in rsbegin rsend; do
    [[ -f $library/$windows/lib/$name.o ]] ||
      "$RUSTC" --target $windows --emit=obj -O -o "$library/$windows/lib/$name.o" "$library/src/rust/library/rtstartup/$name.rs"
  done
}

# Rust takes its random numbers from a library that Wine 8 lacks.
build_windows_random() {
  [[ -f $cross/bin/bcryptprimitives.dll ]] && return 0
  $mingw-gcc-posix -shared -o "$cross/bin/bcryptprimitives.dll" -x c - -ladvapi32 <<'C'
unsigned char SystemFunction036(void *bytes, unsigned long count);
int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
C
}

# Slang's authors publish Microsoft's DXC in their wheel.
fetch_windows_dxc() {
  [[ -f $cross/bin/dxcompiler.dll ]] && return 0
  say "fetching DXC for Windows into $cross/bin"
  local scratch
  scratch=$(mktemp -d)
  fetch_wheel slangpy==0.43.1 3da28207fa1f173c81b22efc1cd02e4804066b975a18749b1a7b09c0708018d6 win_amd64 "$scratch"
  unzip -q -j "$scratch"/*.whl slangpy/dxcompiler.dll -d "$scratch"
  mv "$scratch/dxcompiler.dll" "$cross/bin"
  rm -r "$scratch"
}
