#!/bin/sh
# Builds the wheel, installs it outside the checkout with nothing but its dependencies, and runs the main job.
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The wheel is made from the source archive, so this checks both.
uv build --quiet --out-dir "$scratch"
uv export --quiet --locked --no-hashes --no-emit-workspace --output-file "$scratch/versions.txt"
uv venv --quiet "$scratch/env"
cd "$scratch"
uv pip install --quiet --python env --constraints versions.txt ./*.whl
QT_QPA_PLATFORM=offscreen env/bin/tcgui --self-test
