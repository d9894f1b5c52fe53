#!/bin/sh
# Draws the vase and the patterns again. Run it from the root of the repository.
set -eu

draw() {
    picture=$1 model=$2 size=$3
    shift 3
    cargo run --release --quiet -- fracture "examples/models/$model.obj" "$@" \
        --preview "docs/images/$picture.png" --preview-size "$size"
}

draw vase vase 1000x600 --cells 40 --pattern even
draw uniform block 480x360 --cells 80 --explode 0.25
draw even block 480x360 --cells 80 --explode 0.25 --pattern even
draw impact block 480x360 --cells 80 --explode 0.25 --impact 0.3,0.7,0.5
draw radial pane 480x360 --cells 80 --pattern radial --impact 0.15,0.7,0
draw planar pane 480x360 --cells 80 --pattern planar --seed 1
draw bricks pane 480x360 --cells 70 --pattern bricks
