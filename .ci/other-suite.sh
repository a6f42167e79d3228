# For a package that Debian 12 lacks. It comes from another suite, through lists of our own in the
# folder `apt` that leave the system's alone.

# own_apt ARGUMENT...
own_apt() {
  apt-get -qq -o Dir::Etc::sourcelist="$PWD/apt/list" -o Dir::Etc::sourceparts=- \
    -o APT::Sandbox::User=root -o Dir::State::lists="$PWD/apt/lists" -o Dir::State::status=/dev/null \
    -o Dir::Cache="$PWD/apt/cache" -o Acquire::Retries=3 "$@"
}

# use_suite SUITE
use_suite() {
  local mirror
  # shellcheck disable=SC2016 # apt expands it
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  mkdir -p apt/{lists,cache/archives}/partial
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" > apt/list
  own_apt update
}
