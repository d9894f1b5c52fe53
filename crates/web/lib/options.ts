import type { Vector } from "./mesh.js";

export type Pattern = "uniform" | "even" | "impact" | "radial" | "planar" | "bricks" | "masonry";

/** The flags of `brisance fracture`. One that the pattern would ignore is refused. */
export interface FractureOptions {
  /** How many sites to scatter. Each gives a piece, or a few where the model is concave. */
  cells?: number;
  /** Your own sites, three numbers each, in place of `cells` and a pattern. */
  sites?: ArrayLike<number>;
  /** By default `uniform`, or `impact` if that point is given. */
  pattern?: Pattern;
  /** The same seed always gives the same pieces. By default 0. */
  seed?: number | bigint;
  /** impact, radial: the point that is struck. By default the middle of the model. */
  impact?: Vector;
  /** impact: the radius of the finest zone. radial: that of the outermost ring. */
  radius?: number;
  /** radial: how many cracks run out from the point. */
  spokes?: number;
  /** radial, planar, bricks, masonry: the direction through the slab. By default its thinnest. */
  normal?: Vector;
  /** bricks, masonry: a brick's length, height and depth, relative to each other. */
  proportions?: Vector;
  /** radial, bricks: how irregular, from 0 to 1. */
  jitter?: number;
  /** How rough cuts and cracks are, from 0 to 2; 1 is natural. By default they are flat. */
  rough?: number;
  /** How many facets lie across a rough cell, from 2 to 40. */
  roughDetail?: number;
  /** Stretches cells along this direction, and splinters their ends. */
  grain?: Vector;
  /** Merges fragments under this share of the mean volume: 0.02 in an asset, and 0.01 if rough. */
  minSize?: number;
  /** How many times a texture repeats in one unit of a cut face. By default 1. */
  interiorScale?: number;
  /** Gives all of each cut face this one UV, to colour it from an atlas. */
  interiorUv?: readonly [u: number, v: number];
}

/** The flags of `brisance bake`. */
export interface BakeOptions extends FractureOptions {
  /** Anchors the fragments that reach down to this height. */
  anchorBelow?: number;
  /** Anchors those that touch a box, each given as two opposite corners: six numbers. */
  anchorBoxes?: ArrayLike<number>[];
  /** The mass of a unit of volume. By default 1. */
  density?: number;
  /** The tension that breaks a bond. By default three times what the intact asset needs. */
  strength?: number;
  /** The most vertices in a hull, from 4 to 255. By default 32. */
  hullVertices?: number;
  /** The most hulls that a concave fragment has, from 1 to 255. */
  maxHulls?: number;
  /** Stores vertices in 16 bits a component. */
  compact?: boolean;
}
