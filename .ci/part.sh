# What every part starts with: its settings, and `check`.
set -euo pipefail
: "${work:?Start a part with .ci/run}" "${this_run:?}"
part=${0##*/}

export ORT_DISABLE_TELEMETRY=1 ORTGENAI_DISABLE_TELEMETRY=1 DEBIAN_FRONTEND=noninteractive
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1
# Their threads spin while they wait for each other, which is several times slower on busy cores.
export OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1
# With a base folder, two build folders that compile the same files share the results.
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DIR=$work/ccache CCACHE_BASEDIR=$work
export SKBUILD_BUILD_DIR=$work/wheel-$part
# All parts share the bundles, and a kept folder gets new ones when the toolchain changes.
toolchain=$(git ls-files -z export edge_compose/shared | xargs -0 cat | sha1sum)
export EDGE_COMPOSE_HOME=$work/bundles/${toolchain:0:12}
# Any other skip fails.
export EDGE_COMPOSE_MAY_SKIP=export

source .ci/setup.sh

trap '[[ ! -e $this_run/$part.failed ]] || exit 1' EXIT

# check TITLE COMMAND...: a failure ends the command and fails the part, but the part goes on.
check() {
  printf '\n== %s: %s (at %d s)\n' "$part" "$1" "$SECONDS"
  # Not `command || ...`, which would switch off -e inside the command.
  set +e
  (set -e; "${@:2}")
  local status=$?
  set -e
  if ((status)); then echo "FAILED $part: $1" | tee -a "$this_run/$part.failed"; fi
}

# configure BUILD OPTION...
configure() {
  cmake --fresh -S . -B "$work/$1" -G Ninja --log-level=WARNING -DEC_TESTS=ON \
    -DEC_WARNINGS_AS_ERRORS=ON -DPython_EXECUTABLE="$(command -v python)" "${@:2}" > /dev/null
}

configure_with_clang() {
  debian clang libclang-rt-14-dev
  # Only for its C header, which no wheel has.
  conda_forge ort --no-deps 'onnxruntime-cpp=1.24.2=*cpu'
  configure "$1" -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS=-O1 -DCMAKE_CXX_FLAGS=-O1 \
    -DEC_ORT_LIBRARY="$(echo "$VIRTUAL_ENV"/lib/python*/*/onnxruntime/capi/libonnxruntime.so*)" \
    -DEC_ORT_INCLUDE="$work/ort/include/onnxruntime/core/session" "${@:2}"
}

# build BUILD [TARGET...]
build() { ninja -C "$work/$1" --quiet -k 0 -j "$(nproc)" "${@:2}"; }

# build_tests BUILD PATTERN: each test's target has the test's name.
build_tests() {
  local targets
  mapfile -t targets < <(ctest --test-dir "$work/$1" -N -R "$2" | sed -n 's/^ *Test *#[0-9]*: //p')
  build "$1" "${targets[@]}"
}

# run_tests BUILD [PATTERN]
run_tests() {
  # Clang 14's sanitizers cannot cope with the address randomisation of newer kernels.
  setarch -R ctest --test-dir "$work/$1" --output-on-failure --no-tests=error -R "${2:-.}"
}

# Builds web/dist, and packs it. A second part that asks waits for the first, and builds nothing.
npm_package() { once "$this_run/npm-package" build_npm_package; }
build_npm_package() {
  conda_forge emscripten emscripten=4.0.9
  # That package's own binaryen is too old for it.
  once "$work/binaryen.stamp" npm install --silent --prefix "$work/binaryen" binaryen@123
  # npm's lacks one tool, for which the old one does.
  ln -sf "$work/emscripten/bin/wasm-emscripten-finalize" "$work/binaryen/node_modules/binaryen/bin"
  node_modules web
  native_tools
  export PATH=$PATH:$work/emscripten/bin EM_BINARYEN_ROOT=$work/binaryen/node_modules/binaryen
  unset CMAKE_CXX_COMPILER_LAUNCHER # emcc is a script, whose compiler ccache cannot identify
  emcmake cmake --fresh -S . -B web/build -G Ninja --log-level=WARNING -DEC_ONNXRUNTIME=OFF \
    -DEC_TESTS=ON -DEC_WARNINGS_AS_ERRORS=ON -DCMAKE_CROSSCOMPILING_EMULATOR="$(command -v node)"
  (cd web && npm pack --silent --pack-destination "$this_run") > "$this_run/pack.log" ||
    { cat "$this_run/pack.log" && false; }
}
