#!/bin/sh
# usage: packages.sh PACKAGE...
# Installs those of these Debian or Ubuntu packages that are missing, through sudo if it must.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "parboil: this system has no apt-get; see that it has its own packages for: $*" >&2
    exit 0
fi

missing=
for package; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
        grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
if [ "$(id -u)" -ne 0 ]; then
    sudo=sudo
    if ! command -v sudo >/dev/null; then
        echo "parboil: there is no sudo here; as root, run: apt-get install$missing" >&2
        exit 1
    fi
fi

apt() {
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 \
        -o Dpkg::Use-Pty=0 "$@"
}

echo "Installing$missing"
apt update || true # One stale source must not stop the packages that the others have.
apt install --yes --no-install-recommends $missing
