# shellcheck shell=bash
# Sourced from the repository's root. It builds against the Jolt under JOLT_PREFIX, or else fetches conda-forge's.
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
jolt_build=$target/jolt
jolt_prefix=${JOLT_PREFIX:-$target/ci/jolt}

build_with_jolt() {
    if [ -z "${JOLT_PREFIX:-}" ] && [ ! -d "$jolt_prefix/lib/cmake/Jolt" ]; then
        command -v micromamba >/dev/null || {
            echo "Install micromamba, or set JOLT_PREFIX to where Jolt 5 is installed." >&2
            return 1
        }
        micromamba create --quiet --yes --prefix "$jolt_prefix" -c conda-forge jolt-physics=5.5 cmake make >&2
    fi
    PATH=$PATH:$jolt_prefix/bin cmake --log-level=WARNING -S hosts/c/jolt -B "$jolt_build" -DCMAKE_BUILD_TYPE=Distribution \
        -DCMAKE_PREFIX_PATH="$jolt_prefix" -DCLAMBER_LIBRARY="$target/debug/libclamber_c.a" >/dev/null
    PATH=$PATH:$jolt_prefix/bin cmake --build "$jolt_build" --parallel 2 --target "$@" >&2
}
