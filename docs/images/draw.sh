#!/bin/sh
# Draws the materials and the patterns again. Run it from the root of the repository.
set -eu

draw() {
    picture=$1 model=$2 size=$3
    shift 3
    cargo run --release --quiet -- fracture "examples/models/$model.obj" "$@" \
        --preview "docs/images/$picture.png" --preview-size "$size"
}

draw stone block 480x480 --made-of stone --explode 0.3
draw wood parts/table 480x480 --made-of wood --cells 30 --explode 0.7 --view 50,32
draw glass parts/window 480x480 --made-of unbreakable --made-of glass=glass --impact 0.1,0.9,0 --explode 0.1
draw brick parts/wall 480x480 --made-of brick
draw ceramic vase 480x480 --made-of ceramic
draw parts parts/crate 480x480 --parts
draw uniform block 480x360 --cells 80 --explode 0.25
draw even block 480x360 --cells 80 --explode 0.25 --pattern even
draw impact block 480x360 --cells 80 --explode 0.25 --impact 0.3,0.7,0.5
draw radial pane 480x360 --cells 80 --pattern radial --impact 0.15,0.7,0
draw planar pane 480x360 --cells 80 --pattern planar --seed 1
draw bricks pane 480x360 --cells 70 --pattern bricks
draw masonry pane 480x360 --cells 70 --pattern masonry
