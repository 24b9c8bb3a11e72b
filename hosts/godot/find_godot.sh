# shellcheck shell=bash
# Sourced: sets `GODOT` to a Godot 4.6. With none on the path, it unpacks Debian unstable's into `work`, and leaves the
# system as it is.
: "${work:?}"

unpack_godot() {
    local root=$1 mirror
    # shellcheck disable=SC2016 # These are apt's own placeholders.
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
    mkdir -p "$root"/apt/{lists/partial,archives/partial,empty}
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >"$root/apt/sources.list"
    # With an empty status, apt fetches every dependency down to the C library.
    : >"$root/apt/status"
    local apt=(apt-get -qq -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none
        -o Dir::Etc::SourceList="$root/apt/sources.list" -o Dir::Etc::SourceParts="$root/apt/empty"
        -o Dir::State="$root/apt" -o Dir::State::Status="$root/apt/status" -o Dir::Cache="$root/apt")
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends -y godot libgl1-mesa-dri libglx-mesa0 libgl1 \
        libxcursor1 libxinerama1 libxi6 libxrandr2 libxkbcommon0
    for package in "$root"/apt/archives/*.deb; do dpkg -x "$package" "$root/tree"; done
    rm -rf "$root/apt"
    local libraries=$root/tree/usr/lib/x86_64-linux-gnu
    cat >"$root/godot" <<LAUNCHER
#!/bin/sh
export LIBGL_DRIVERS_PATH='$libraries/dri'
exec '$libraries/ld-linux-x86-64.so.2' --library-path '$libraries:$libraries/pulseaudio' '$root/tree/usr/bin/godot' "\$@"
LAUNCHER
    chmod +x "$root/godot"
}

if [ -z "${GODOT:-}" ] && ! GODOT=$(command -v godot); then
    GODOT=$work/godot/godot
    [ -x "$GODOT" ] || unpack_godot "$work/godot"
fi
export GODOT
