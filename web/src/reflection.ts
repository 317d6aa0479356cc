// The JSON of `shale reflect`. docs/reference/linking.md gives the meaning of each key.

import type { Stage, Statistics } from "./types.ts";

export interface Resource {
  name: string;
  type: string;
  used: boolean;
  stages?: Stage[];
  array_size?: number;
  precision?: "lowp" | "mediump" | "highp";
  format?: string;
  patch?: true;
  built_in?: true;
  location?: number;
  explicit_location?: true;
  component?: number;
  index?: number;
  binding?: number;
  descriptor?: string;
  set?: number;
  input_attachment_index?: number;
  constant_id?: number;
  default?: number | boolean | null;
  specialized_size?: true;
  offset?: number;
  array_stride?: number;
  matrix_stride?: number;
  row_major?: boolean;
  top_level_array_size?: number;
  top_level_array_stride?: number;
  xfb_buffer?: number;
  xfb_offset?: number;
  xfb_stride?: number;
}

export interface Block
  extends Pick<
    Resource,
    "name" | "used" | "stages" | "array_size" | "descriptor" | "set" | "binding"
  > {
  storage: "uniform" | "buffer" | "push_constant";
  size: number;
  members: Resource[];
}

export interface StageInfo {
  stage: Stage;
  glsl_version: number;
  es: boolean;
  vulkan?: true;
  statistics: Statistics;
  local_size?: [number, number, number];
  input_primitive?: string;
  output_primitive?: string;
  output_vertices?: number;
  invocations?: number;
}

export interface Reflection {
  version: number;
  stages: StageInfo[];
  inputs: Resource[];
  outputs: Resource[];
  varyings: Resource[];
  uniforms: Resource[];
  samplers: Resource[];
  images: Resource[];
  atomic_counters: Resource[];
  subroutine_uniforms: Resource[];
  blocks: Block[];
  sampler_states?: Resource[];
  specialization_constants?: Resource[];
}
