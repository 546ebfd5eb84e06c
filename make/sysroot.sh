#!/bin/sh
# usage: sysroot.sh ARCHITECTURE FOLDER
# Unpacks Debian's Jansson, OpenCL loader and OpenMP library for another architecture. apt works on
# lists of its own here, so this needs no root and leaves the system's architectures alone.
set -eu
architecture=$1 folder=$2
[ ! -d "$folder/usr/lib/llvm-19" ] || exit 0

mkdir -p "$folder.new/lists/partial"
(
    cd "$folder.new"
    set -- -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/lists" \
        -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" \
        -o "APT::Sandbox::User=$(id -un)"
    apt-get "$@" update || true # A source may lack this architecture.
    apt-get "$@" download libjansson-dev libomp5-19 ocl-icd-libopencl1 ocl-icd-opencl-dev \
        opencl-c-headers
    for package in *.deb; do dpkg-deb --extract "$package" .; done
    for library in usr/lib/*-linux-*/libomp.so.5; do ln -s libomp.so.5 "${library%.5}"; done
    rm -r lists ./*.deb
)
rm -rf "$folder"
mv "$folder.new" "$folder"
