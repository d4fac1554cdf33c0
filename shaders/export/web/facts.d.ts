// What an export puts in place of this module; see src/export/wgsl/host.rs.

/** One of the two files: with subgroups, or without. */
export interface Way {
  file: string;
  algorithm: "direct" | "pipelined" | "two_pass";
  workgroup: number;
  sharedBytes: number;
  tileSize: number;
  groups: number;
  /** It takes `fixed` bytes, and `each` more for every `tiles` tiles or part of them. */
  state: { fixed: number; each: number; tiles: number };
}

export interface Facts {
  name: string;
  op: string;
  scan: "inclusive" | "exclusive" | "reduce" | "total";
  type: string;
  /** Whether a struct's operator does. */
  commutes: boolean;
  heads: "bits" | "offsets" | "keys" | "rows" | null;
  /** Whether a sort moves values, or a compaction writes indices. */
  values: boolean;
  inPlace: boolean;
  /** Those of a key that the case sorted by. */
  bits: number;
  elementBytes: number;
  /** The length that the case ran at. */
  elements: number;
  example: string;
  withSubgroups: Way;
  withoutSubgroups: Way;
}

export const facts: Facts;
