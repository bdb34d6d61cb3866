// Made by `make types`, from chalkstep/vocabulary and chalkstep/running/film.py. Do not edit.
// It describes a film as engine/film.js unpacks it.

/** A numpy array, flattened. A short one arrives as a plain list. */
export type Numbers = Array<number> | Uint8Array | Int32Array | Float32Array | Float64Array;
/** These name the fields that the player reads. It passes the others on to Plotly. */
export type PlotlyTrace = { name?: string; showlegend?: boolean; [field: string]: unknown };
export type PlotlyAxis = { title: { text: string }; range: number[]; [field: string]: unknown };
export type PlotlyLayout = { xaxis?: PlotlyAxis; yaxis?: PlotlyAxis; [field: string]: unknown };
export type Block = Formula | Table | AllTerms | Note | Offer;
export type Mark = Areas | Mosaic | Regions | Raster | Contour | Curve | Path | Arrow | Spokes | Box | AxisLine | Rings | Dot | Label | Caption | Described | Handle | Stepper | Group | Scatter | Text | Pixels | Pad | Inset;
export type Panel = Chart | Board | Sheet | Diagram;
export type Question = Choice | Quantity | Selection;
export type Score = Polynomial | KernelSum | Dense;
export type Stage = PlaneStage | TableStage | Board | Chart | Sheet;
export type Style = "model" | "margin" | "ghost" | "focus" | "change" | "target" | "guide";
export type Wording = string | Array<string | Mention>;

export interface AllTerms {
  kind: "AllTerms";
  label: string;
}

export interface Area {
  kind: "Area";
  colour: number;
  outline: Outline;
  cores: Array<Outline>;
}

export interface Areas {
  kind: "Areas";
  window: Array<Array<number>>;
  areas: Array<Area>;
  depths: Array<number>;
  style: Style;
}

export interface Arrow {
  kind: "Arrow";
  start: Array<number> | Numbers;
  end: Array<number> | Numbers;
  style: Style;
  label: string;
}

export interface AxisLine {
  kind: "AxisLine";
  x: number | null;
  y: number | null;
  style: Style;
}

export interface Board {
  kind: "Board";
  name: string;
  tab: string;
  title: string;
  leads: boolean;
  stays: boolean;
  presents: boolean;
  describes: string;
  window: Array<Array<number>>;
  marks: Array<Mark>;
  lines: number;
  equal: boolean;
  axes: Array<string>;
  poses: boolean;
  grows: boolean;
  is_written_on: boolean;
}

export interface Box {
  kind: "Box";
  edges: Array<number>;
  colour: number | null;
  depth: number;
  style: Style | null;
}

export interface Branch {
  kind: "Branch";
  parent: number;
  edge: string;
  born: number;
  gone: number | null;
  states: Array<[number, string, string, number | null]>;
  shares: Array<[number, number]>;
  rows: Numbers;
  marks: Array<Mark>;
}

export interface Caption {
  kind: "Caption";
  text: string;
  style: Style;
  screen_only: boolean;
}

export interface Cell {
  kind: "Cell";
  row: number;
  column: number;
  label: string;
  lit: boolean;
  patch: Record<string, string> | null;
  setting: string;
  values: Array<number | string>;
  slot: number;
  options: Array<string>;
}

export interface Chart {
  kind: "Chart";
  name: string;
  tab: string;
  title: string;
  leads: boolean;
  stays: boolean;
  presents: boolean;
  describes: string;
  traces: Array<PlotlyTrace>;
  layout: PlotlyLayout;
  follows: boolean;
  picks: string;
  stops: Numbers | null;
  marks: Array<Mark>;
  equal: boolean;
  measures: string;
}

export interface Choice {
  kind: "Choice";
  prompt: Wording;
  answered_at: number | null;
  recap: string;
  slips: Array<Slip>;
  options: Array<string>;
  right: Array<number>;
  answer: Wording;
}

export interface Contour {
  kind: "Contour";
  score: Score;
  style: Style;
  level: number;
}

export interface Curve {
  kind: "Curve";
  score: Score;
  style: Style;
  residuals: boolean;
  sigmoid: boolean;
}

export interface Dense {
  kind: "Dense";
  shift: Array<number> | Numbers;
  scale: Array<number> | Numbers;
  network: Network;
  layer: number;
  unit: number;
  b: number;
}

export interface Described {
  kind: "Described";
  text: string;
}

export interface Diagram {
  kind: "Diagram";
  name: string;
  tab: string;
  title: string;
  leads: boolean;
  stays: boolean;
  presents: boolean;
  describes: string;
  branches: Array<Branch>;
}

export interface Dot {
  kind: "Dot";
  at: Array<number> | Numbers;
  style: Style;
  colour: number | null;
}

export interface Extra {
  kind: "Extra";
  name: string;
  rows: Numbers;
  texts: Array<string>;
}

export interface FilmContent {
  title?: string;
  symbols?: Record<string, string>;
  stop?: string;
  flawed?: boolean;
  outcome?: string;
  events?: Record<string, Numbers>;
  pseudocode?: Array<string>;
  python?: Array<string>;
  asking?: Numbers;
  probe?: Probe | null;
  tallest?: Array<Array<Block>>;
  longest?: string;
  frames?: Array<[number, number, number, Frame]>;
  refusal?: Wording;
  offers?: Array<Offer>;
  whole: boolean;
  count: number;
  points: number;
  stage: Stage;
  notes: Array<Block>;
  dataNotes: number;
  panels: Array<Panel> | null;
  images: RowImages | null;
}

export interface Formula {
  kind: "Formula";
  template: string;
  values: Array<string>;
  points: Array<number>;
}

export interface Frame {
  kind: "Frame";
  sentence: Wording;
  working: Array<Block>;
  marks: Array<Mark>;
  over: Record<string, Array<Mark> | Array<Block> | Array<number>> | null;
  focus: Numbers | null;
  sizes: Numbers | null;
  colours: Numbers | null;
  hollow: Numbers | null;
  columns: Array<number>;
  questions: Array<Question>;
  cue: Array<Mark> | null;
  roles: Array<Role>;
  subject: string;
  moves_on: boolean;
  shares: Numbers | null;
  extras: Array<Extra>;
  readings: Numbers | null;
}

export interface GaugeAxis {
  axis: number;
  levels: number;
}

export interface Group {
  kind: "Group";
  marks: Array<Mark>;
  spoiler: boolean;
}

export interface Handle {
  kind: "Handle";
  setting: string;
  values: Array<number | string>;
  slots: Array<number>;
  label: string;
  colour: number | null;
  height: number;
  also: Record<string, string> | null;
  name: string;
  prompt: string;
  pull: Pull | null;
  rewinds: boolean;
}

export interface Inset {
  kind: "Inset";
  edges: Array<number>;
  window: Array<Array<number>>;
  marks: Array<Mark>;
  style: Style;
  widest: number;
}

export interface KernelSum {
  kind: "KernelSum";
  shift: Array<number> | Numbers;
  scale: Array<number> | Numbers;
  centres: Numbers;
  w: Numbers;
  b: number;
  gamma: number;
  degree: number;
  coef0: number;
}

export interface Label {
  kind: "Label";
  at: Array<number> | Numbers;
  text: string;
  style: Style;
}

export interface Mention {
  text: string;
  point: number;
}

export interface Mosaic {
  kind: "Mosaic";
  window: Array<Array<number>>;
  layers: Array<Tiles>;
  colours: Array<number>;
  depths: [number, number];
}

export interface Network {
  kind: "Network";
  powers: Array<Array<number>>;
  widths: Array<number>;
  weights: Numbers;
  activation: "sigmoid" | "tanh" | "relu";
}

export interface Note {
  kind: "Note";
  text: Wording;
  screen_only: boolean;
}

export interface Offer {
  kind: "Offer";
  label: string;
  patch: Record<string, string>;
  screen_only: boolean;
  page: string;
  keep: "" | "sample" | "derived";
}

export interface Outline {
  kind: "Outline";
  corners: Numbers;
  ends: Numbers;
}

export interface Pad {
  kind: "Pad";
  edges: Array<number>;
  setting: string;
  strokes: string;
}

export interface Path {
  kind: "Path";
  points: Numbers;
  style: Style;
  upto: number | null;
  filled: boolean;
  colour: number | null;
  weight: number;
  pace: number;
}

export interface Pixels {
  kind: "Pixels";
  edges: Array<number>;
  width: number;
  levels: Numbers;
  colours: Array<number>;
  style: Style;
}

export interface PlaneStage {
  kind: "plane";
  names: Array<string>;
  describes: string;
  legend: Record<string, string>;
  window: Array<Array<number>>;
  square: boolean;
  ranges: Array<[number, number]>;
  grain: Array<number>;
  places: Numbers;
  filled: Array<Numbers>;
  colours: Numbers | null;
  hollow: Numbers;
  validation: Numbers;
  numbers: Numbers;
  columnsDrawn: number;
  target: string | null;
  palette: Array<Swatch>;
  classRows: Array<number> | null;
  lanes: Array<string>;
  gauge: GaugeAxis | null;
  filter: Array<string>;
  locked: string | null;
  mostPoints: number;
  marks: Array<Mark>;
}

export interface Polynomial {
  kind: "Polynomial";
  shift: Array<number> | Numbers;
  scale: Array<number> | Numbers;
  powers: Array<Array<number>>;
  w: Numbers;
  b: number;
}

export interface Probe {
  setting: string;
  values: Array<number | string>;
  slots: Array<number>;
}

export interface Pull {
  kind: "Pull";
  at: Array<number> | Numbers;
  rates: Array<Array<number>>;
  grains: Array<number>;
}

export interface Quantity {
  kind: "Quantity";
  prompt: Wording;
  names: Array<string>;
  answer: string;
  answered_at: number | null;
  recap: string;
  accepted: Array<Array<[number, number]>>;
  slips: Array<QuantitySlip>;
}

export interface QuantitySlip {
  accepted: Array<Array<[number, number]>>;
  remark: string;
}

export interface Raster {
  kind: "Raster";
  colours: Numbers;
  depths: Numbers;
}

export interface Regions {
  kind: "Regions";
  scores: Array<Score>;
  colours: Array<number>;
  steepness: number;
  level: number;
  depth: number;
}

export interface Rings {
  kind: "Rings";
  rows: Numbers | Array<number>;
  style: Style;
  role: string;
}

export interface Role {
  kind: "Role";
  rows: Numbers | Array<number>;
  texts: Array<string>;
}

export interface RowImages {
  width: number;
  numbers: Numbers;
  levels: Numbers;
}

export interface Scatter {
  kind: "Scatter";
  points: Numbers;
  colours: Numbers | null;
  look: "solid" | "hollow" | "dotted";
  size: number;
}

export interface Selection {
  kind: "Selection";
  prompt: Wording;
  answered_at: number | null;
  recap: string;
  slips: Array<Slip>;
  rows: Array<number>;
  allowed: Array<number>;
}

export interface Sheet {
  kind: "Sheet";
  name: string;
  tab: string;
  title: string;
  leads: boolean;
  stays: boolean;
  presents: boolean;
  describes: string;
  blocks: Array<Block>;
}

export interface Slip {
  kind: "Slip";
  values: Array<number> | Numbers;
  remark: string;
}

export interface Spokes {
  kind: "Spokes";
  hub: Array<number> | Numbers;
  rows: Numbers | Array<number>;
  style: Style;
}

export interface StageColumn {
  name: string;
  texts: Array<string>;
  cells: Numbers;
  isInput: boolean;
  filled: Numbers | Array<number>;
}

export interface Stepper {
  kind: "Stepper";
  at: Array<number> | Numbers;
  width: number;
  control: string;
  text: string;
  fewer: string;
  more: string;
  at_least: boolean;
  at_most: boolean;
}

export interface Swatch {
  colour: number;
  label: string;
  spare: boolean;
}

export interface Table {
  kind: "Table";
  head: Array<string>;
  rows: Array<Array<string>>;
  lit: Array<number>;
  bars: Array<number>;
  patches: Array<Record<string, string>>;
  cells: Array<Cell>;
  points: Array<number>;
}

export interface TableStage {
  kind: "table";
  columns: Array<StageColumn>;
  numbers: Numbers;
  total: number;
  hiddenColumns: number;
  hollow: Numbers | Array<number>;
  validation: Numbers | Array<number>;
}

export interface Text {
  kind: "Text";
  at: Array<number> | Numbers;
  text: string;
  align: "left" | "center" | "right";
  style: Style;
  room: number;
}

export interface Tiles {
  kind: "Tiles";
  edges: Numbers;
  colours: Numbers;
  weight: number;
}
