#!/bin/sh
# usage: install-python.sh VENV TREE
# Gives an installed tree its own copy of the modules that `make setup` fetched.
set -eu
venv=$1 copy=$2/build/venv

if [ ! -x "$venv/bin/python" ]; then
    echo 'parboil: the Python tools will use the modules of python3; for a copy of their own,' \
        'run: make setup install' >&2
    exit 0
fi

# The copy runs as `python -m`, so it can do without the scripts that name the checkout.
rm -rf "$copy"
mkdir -p "$copy/bin"
cp -RP "$venv"/bin/python* "$copy/bin"
cp -RP "$venv/pyvenv.cfg" "$venv"/lib* "$copy"
"$copy/bin/python" -I -m pip uninstall --quiet --quiet --yes --require-virtualenv \
    -r make/requirements/test.txt -r make/requirements/lint.txt
