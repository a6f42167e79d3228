# Installs what a part asks for. Asking again costs little, and two parts may ask at the same time.
: "${work:?}" "${this_run:?}"

# locked NAME COMMAND...
locked() { (flock 9; "${@:2}") 9> "$this_run/$1.lock"; }

# once STAMP COMMAND...: unless the stamp says that this very command has succeeded.
once() { locked "${1##*/}" unless_stamped "$@"; }
unless_stamped() {
  [[ -e $1 && $(< "$1") == "${*:2}" ]] && return
  rm -f "$1"
  "${@:2}"
  echo "${*:2}" > "$1"
}

# from_other_suite NAME SCRIPT: unpacks into $work/NAME, and again when either script has changed.
from_other_suite() {
  once "$work/$1.stamp" bash "$2" "$work/$1" "$(cat "$2" .ci/other-suite.sh | sha1sum)"
}

# debian PACKAGE...
debian() { locked apt install_missing "$@"; }
install_missing() {
  [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | sort -u) == installed ]] && return
  once "$this_run/apt-lists" apt-get update -qq
  apt-get install -qq --no-install-recommends "$@" > /dev/null
}

# conda_forge FOLDER ARGUMENT...
conda_forge() {
  once "$work/$1.stamp" locked micromamba \
    micromamba create -q -y -p "$work/$1" -c conda-forge "${@:2}"
}

# node_modules FOLDER
node_modules() { once "$this_run/npm-${1##*/}" npm --prefix "$1" ci --silent; }

# python_with NAME REQUIREMENT...: enters that environment.
python_with() {
  once "$work/python-$1.stamp" new_python "$work/python-$1" "${@:2}"
  # shellcheck source=/dev/null
  source "$work/python-$1/bin/activate"
}
new_python() {
  python3 -m venv --clear "$1"
  # First, or the export extra takes a CUDA build.
  if [[ " ${*:2} " == *" torch "* ]]; then "$1/bin/pip" install --no-compile torch==2.13.0; fi
  if (($# > 1)); then "$1/bin/pip" install --no-compile "${@:2}"; fi
}

# python_with_extras NAME EXTRA...: with all that the project and these extras require.
python_with_extras() {
  local listed requirements
  listed=$(python3 .ci/requirements.py dependencies "${@:2}")
  mapfile -t requirements <<< "$listed"
  python_with "$1" "${requirements[@]}"
}

# project_with EXTRA...: also with the project itself, from a wheel that is built once a run.
project_with() {
  local name
  name=$(IFS=-; echo "$*")
  debian ccache
  python_with_extras "$name" "$@"
  once "$this_run/wheel" pip wheel --no-deps -w "$this_run" .
  once "$this_run/project-$name" pip install --force-reinstall --no-deps "$this_run"/*.whl
}

native_tools() {
  debian ccache doctest-dev
  local tools
  mapfile -t tools < <(python3 .ci/requirements.py lint)
  python_with native "${tools[@]}" onnxruntime
}
