// Made by `make types`, from chalkstep/engine/protocol. Do not edit.

export type Base64 = string;
export type Request = Show | OpenSum | ReadIdea | Share | ListExports | Export | WriteKey | Draw | Animate | PackLesson | MakeSlide | RenderSlide | WriteLesson | ReadLesson | ShareLesson | PlanWorksheet | ListParts | MakeWorksheet | Describe | OfferFile | ReadFile | LayOut | ReadCells | Encode | ChooseRoles | PasteCells | CheckDraft | SaveDraft;

export interface Admitted {
  kind: "Admitted";
}

export interface Animate {
  kind: "Animate";
  scene: SceneState;
  picture: FigureChoice;
  steps?: string;
  received?: number;
}

export interface Arrival {
  kind: "Arrival";
  step: number | "end" | null;
  last: number;
  modes: Array<string>;
  lesson?: Lesson | null;
  panel?: string;
  large?: string;
  zoom?: Array<number>;
  numbers?: boolean;
  framing?: Framing | null;
  preset?: string;
}

export interface Attempt {
  kind: "Attempt";
  name: string;
  goal: string;
  hint: string;
  status: string;
  score: number | null;
  score_text: string;
  lower_is_better: boolean;
  is_won: boolean;
  is_tried: boolean;
  explanation: string;
  points: "keep" | "add" | "erase" | "draw";
  pen: number;
  settings: Array<string>;
}

export interface Blocks {
  kind: "Blocks";
  content: Base64;
}

export interface Cells {
  kind: "Cells";
  rows: Array<Array<string>>;
}

export interface ChallengeTitle {
  kind: "ChallengeTitle";
  name: string;
  goal: string;
}

export interface Change {
  kind: "Change";
  patch: Record<string, string>;
}

export interface CheckDraft {
  kind: "CheckDraft";
  draft: Draft;
  taking?: boolean;
}

export interface Choices {
  kind: "Choices";
  target: string | null;
  features: Array<string>;
  axes?: Array<string>;
  classes?: Array<string>;
  columns?: string;
  image?: [number, number] | null;
}

export interface ChooseRoles {
  kind: "ChooseRoles";
  table: Table;
  change?: SetControl | null;
}

export interface Content {
  kind: "Content";
  hash?: string;
  text?: string | null;
}

export interface Controls {
  kind: "Controls";
  data: Array<Field | Select | Ticks | Switch | Counter | Group>;
  main: Array<Field | Select | Ticks | Switch | Counter | Group>;
  more: Array<Field | Select | Ticks | Switch | Counter | Group>;
  changed: Array<string>;
  linkable: Array<string>;
  about_data: string;
}

export interface Counter {
  kind: "Counter";
  count: number;
  least: number;
  most: number;
  fewer: string;
  more: string;
  name: string;
  label: string;
  help?: string;
  narrow?: boolean;
}

export interface Decisions {
  kind: "Decisions";
  sheet?: string | null;
  encoding?: string | null;
  header?: boolean | null;
  decimal?: "point" | "comma" | null;
  kinds?: Record<string, "number" | "words">;
  merge_case?: boolean;
  gaps?: Array<string>;
  target?: string | null;
  features?: Array<string> | null;
  counts?: Array<string>;
}

export interface Describe {
  kind: "Describe";
  table: Table;
}

export interface Draft {
  kind: "Draft";
  basis: Table | Outline;
  edits: Array<Edit | Content>;
  free_id: number;
  merge_case?: boolean;
}

export interface Draw {
  kind: "Draw";
  scene: SceneState;
  picture: FigureChoice;
  step: number;
}

export interface Drawn {
  kind: "Drawn";
  name: string;
  svg: string;
  description: string;
}

export interface Edit {
  kind: "Edit";
  columns: Array<string>;
  rows: Array<[number, Array<string>]>;
  erased?: Array<number>;
}

export interface Encode {
  kind: "Encode";
  table: Table;
}

export interface Encoded {
  kind: "Encoded";
  note: string;
  before?: Excerpt | null;
  after?: Excerpt | null;
}

export interface Excerpt {
  kind: "Excerpt";
  columns: Array<Heading>;
  rows: Array<Array<string>>;
}

export interface Export {
  kind: "Export";
  scene: SceneState;
  format: "player" | "script";
  step: number;
}

export interface Exports {
  kind: "Exports";
  figures: Array<Option>;
  keys: Array<Option>;
  lesson: Lesson | null;
}

export interface Field {
  kind: "Field";
  text: string;
  short?: boolean;
  placeholder?: string;
  stops?: Array<string>;
  at?: number;
  lines?: number;
  name: string;
  label: string;
  help?: string;
  narrow?: boolean;
}

export interface FigureChoice {
  kind: "FigureChoice";
  name: string;
  answer?: boolean;
  numbers?: boolean;
  colour?: boolean;
}

export interface File {
  kind: "File";
  name: string;
  content: Base64;
}

export interface Frames {
  kind: "Frames";
  name: string;
  svgs: Array<string>;
  count: number;
  holds: string;
}

export interface Framing {
  show: Array<"stage" | "model" | "sentence" | "working" | "player">;
  controls: Array<string> | null;
  theme: "auto" | "light" | "dark" | null;
  clicks: number | null;
}

export interface GoTo {
  kind: "GoTo";
  page: string;
  earlier?: Setup | null;
  same_table?: boolean;
  book?: Record<string, string>;
}

export interface Group {
  kind: "Group";
  controls: Array<Field | Select | Ticks | Switch | Counter | Group>;
  name: string;
  label: string;
  help?: string;
  narrow?: boolean;
}

export interface Heading {
  kind: "Heading";
  key: string;
  name: string;
  numeric?: boolean;
  letters?: number;
}

export interface Idea {
  kind: "Idea";
  markup: Array<string | Markup>;
}

export interface Keep {
  kind: "Keep";
  what: string;
}

export interface LayOut {
  kind: "LayOut";
  basis: Table | Outline;
}

export interface Layout {
  kind: "Layout";
  columns: Array<Heading>;
  runs: Array<[number, number]>;
  spare?: Array<Heading>;
}

export interface Lesson {
  kind: "Lesson";
  title: string;
  slides: Array<Slide>;
  fault?: string;
}

export interface LessonLink {
  kind: "LessonLink";
  link: string;
}

export interface ListExports {
  kind: "ListExports";
  scene: SceneState;
}

export interface ListParts {
  kind: "ListParts";
  scene: SceneState;
  source: string;
}

export interface MakeSlide {
  kind: "MakeSlide";
  scene: SceneState;
  state: string;
  whole_table?: boolean;
}

export interface MakeWorksheet {
  kind: "MakeWorksheet";
  scene: SceneState;
  variants: string;
  seed: string;
  title: string;
  format: string;
  source: string;
  base: string;
  omitted?: Array<number>;
  question?: string;
  answer?: string;
}

export interface Markup {
  kind: "Markup";
  tag: string;
  children?: Array<string | Markup>;
  attributes?: Record<string, string>;
}

export interface Menu {
  kind: "Menu";
  pages: Array<string>;
  presets: Array<Preset>;
  challenges: Array<ChallengeTitle>;
  samples: Array<Option>;
  teaches: string;
  has_lesson: boolean;
  has_questions: boolean;
}

export interface Missing {
  kind: "Missing";
}

export interface NewExercise {
  kind: "NewExercise";
  seed: number;
}

export interface Nudge {
  kind: "Nudge";
  name: string;
  by: number;
}

export interface OfferFile {
  kind: "OfferFile";
  size: number;
}

export interface Open {
  kind: "Open";
  link: string;
  table?: Table | null;
  from_file?: boolean;
  published?: boolean;
}

export interface OpenSum {
  kind: "OpenSum";
  scene: SceneState;
  step: number;
  label: string;
  panel?: string;
}

export interface Option {
  kind: "Option";
  value: string;
  label: string;
  group?: string;
  picture?: string;
}

export interface Outline {
  kind: "Outline";
  names: string;
  earlier?: Array<Heading>;
}

export interface OwnQuestion {
  prompt: string;
  form: "answer" | "point" | "place" | "goal";
  answer: string;
  choices: Array<string>;
  right: Array<number>;
  because: string;
}

export interface PackLesson {
  kind: "PackLesson";
  lesson: Lesson;
}

export interface Parts {
  kind: "Parts";
  prompts: Array<string>;
  facts: Array<Option>;
}

export interface PasteCells {
  kind: "PasteCells";
  draft: Draft;
  text: string;
  row: number;
  column: number;
}

export interface Pasted {
  kind: "Pasted";
  edit: Content;
  height: number;
  width: number;
}

export interface PlanWorksheet {
  kind: "PlanWorksheet";
  scene: SceneState;
}

export interface Posed {
  kind: "Posed";
  form: "choice" | "numbers" | "points" | "place" | "goal";
  prompt?: Array<string | Markup>;
  because?: Array<string | Markup>;
  answer?: Array<string | Markup>;
  fault?: string;
  choices?: Array<Array<string | Markup>>;
  right?: Array<number>;
  names?: Array<string>;
  accepted?: Array<Array<[number, number]>>;
  points?: Array<number>;
  any_one?: boolean;
  places?: Array<Array<number>>;
  reach?: Array<number>;
  is_met?: boolean;
}

export interface Preset {
  kind: "Preset";
  name: string;
  to_notice: string;
}

export interface Preview {
  kind: "Preview";
  hash: string;
  decisions: Decisions;
  file_controls?: Array<Field | Select | Ticks | Switch | Counter | Group>;
  column_controls?: Array<Field | Select | Ticks | Switch | Counter | Group>;
  top?: Excerpt | null;
  notes?: Array<string>;
  fault?: string;
  ways?: Array<Remedy>;
  table?: TableFacts | null;
  link?: string;
}

export interface Progress {
  kind: "Progress";
  share: number;
  doing: string;
}

export interface ReadCells {
  kind: "ReadCells";
  table: Table;
  rows: [number, number];
  columns: [number, number];
}

export interface ReadFile {
  kind: "ReadFile";
  name: string;
  file: Content;
  language?: string;
  decisions?: Decisions;
  changes?: Array<SetControl>;
  taking?: boolean;
}

export interface ReadIdea {
  kind: "ReadIdea";
  page: string;
  edition?: string;
}

export interface ReadLesson {
  kind: "ReadLesson";
  file: Base64;
}

export interface Refusal {
  kind: "Refusal";
  reason: string;
  upgraded?: boolean;
}

export interface Remark {
  kind: "Remark";
  row: number;
  column: string;
  text: string;
}

export interface Remedy {
  kind: "Remedy";
  label: string;
  decisions: Decisions;
}

export interface RenderSlide {
  kind: "RenderSlide";
  slide: Slide;
  scene?: SceneState | null;
  lists_facts?: boolean;
}

export interface Rendered {
  kind: "Rendered";
  caption: Array<string | Markup>;
  markdown?: string;
  question?: Posed | null;
  film?: string;
  facts?: Array<Option>;
}

export interface Replies {
  Show: Shown;
  OpenSum: Blocks;
  ReadIdea: Idea;
  Share: Shared;
  ListExports: Exports;
  Export: File;
  WriteKey: File;
  Draw: Drawn;
  Animate: Frames;
  PackLesson: File;
  MakeSlide: Slide;
  RenderSlide: Rendered;
  WriteLesson: File;
  ReadLesson: Lesson;
  ShareLesson: LessonLink;
  PlanWorksheet: WorksheetForm;
  ListParts: Parts;
  MakeWorksheet: File;
  Describe: TableFacts;
  OfferFile: Admitted;
  ReadFile: Preview;
  LayOut: Layout;
  ReadCells: Cells;
  Encode: Encoded;
  ChooseRoles: Roles;
  PasteCells: Pasted;
  CheckDraft: Verdict;
  SaveDraft: File;
}

export interface Roles {
  kind: "Roles";
  controls: Array<Field | Select | Ticks | Switch | Counter | Group>;
  types: Field | Select | Ticks | Switch | Counter | Group;
  patch: Record<string, string>;
  change?: Content | null;
}

export interface SaveDraft {
  kind: "SaveDraft";
  draft: Draft;
}

export interface SceneState {
  kind: "SceneState";
  setup: Setup;
  table: Table | null;
}

export interface Select {
  kind: "Select";
  options: Array<Option>;
  value: string;
  name: string;
  label: string;
  help?: string;
  narrow?: boolean;
}

export interface SentFilm {
  kind: "SentFilm";
  key: string;
  content: Base64;
}

export interface SetControl {
  kind: "SetControl";
  name: string;
  text: string;
}

export interface Setup {
  kind: "Setup";
  page: string;
  settings: Record<string, string>;
  made_for?: "shape" | "sample" | "own";
  version?: string;
  challenge?: string;
  suited?: Array<string>;
}

export interface Share {
  kind: "Share";
  scene: SceneState;
  base: string;
  state: string;
  whole_table?: boolean;
}

export interface ShareLesson {
  kind: "ShareLesson";
  lesson: Lesson;
  base: string;
}

export interface Shared {
  kind: "Shared";
  link: string;
  code: string | null;
  file: File | null;
  contents: string;
}

export interface Show {
  kind: "Show";
  scene: SceneState | null;
  commands?: Array<Open | GoTo | UseTable | UseSample | UsePreset | UseChallenge | Change | SetControl | Nudge | Keep | NewExercise>;
  modes?: Array<string>;
  step?: number | "end";
  detail?: "frame" | "around" | "settled" | "whole";
}

export interface Shown {
  kind: "Shown";
  setup: Setup;
  table: TableFacts | null;
  films: Array<SentFilm>;
  comparison: Base64 | null;
  ids: Array<number>;
  controls: Controls;
  address: string;
  example: boolean;
  has_unused_columns: boolean;
  arrival: Arrival | null;
  menu: Menu | null;
  notice: string;
  faults: Record<string, string>;
  book: Record<string, string>;
  edition: string;
  attempt: Attempt | null;
}

export interface Slide {
  kind: "Slide";
  link: string;
  caption: string;
  clicks?: number;
  title?: string;
  is_markdown?: boolean;
  question?: OwnQuestion | null;
  rendered?: Rendered;
}

export interface Stroke {
  kind: "Stroke";
  columns: Array<string>;
  rows: Array<[number, Array<number | string | null>]>;
  erased?: Array<number>;
  labels?: Array<string>;
  ranges?: Record<string, [number, number]>;
  words?: Array<string>;
  numbers?: Record<string, string>;
}

export interface Switch {
  kind: "Switch";
  on: boolean;
  name: string;
  label: string;
  help?: string;
  narrow?: boolean;
}

export interface Table {
  kind: "Table";
  source: Content;
  changes?: Array<Stroke | Content>;
  choices?: Choices | null;
  key?: string;
  name?: string;
  private?: boolean;
}

export interface TableFacts {
  kind: "TableFacts";
  key: string;
  source: Content | null;
  choices: Choices;
  identity: string;
  label: string;
  rows: number;
  private: boolean;
  sample: string;
  exercise?: boolean;
}

export interface Ticks {
  kind: "Ticks";
  options: Array<Option>;
  values: Array<string>;
  name: string;
  label: string;
  help?: string;
  narrow?: boolean;
}

export interface UseChallenge {
  kind: "UseChallenge";
  name: string;
}

export interface UsePreset {
  kind: "UsePreset";
  name: string;
}

export interface UseSample {
  kind: "UseSample";
  name: string;
}

export interface UseTable {
  kind: "UseTable";
  table: Table;
  earlier?: Setup | null;
}

export interface Verdict {
  kind: "Verdict";
  faults: Array<Remark>;
  doubts: Array<Remark>;
  summary: string;
  has_slips?: boolean;
  change?: Content | null;
  table?: TableFacts | null;
}

export interface WorksheetForm {
  kind: "WorksheetForm";
  title: string;
  variants: number;
  most_variants: number;
  seed: number;
  formats: Array<Option>;
  sources: Array<Option>;
  about: Record<string, string>;
  kept: string;
}

export interface WriteKey {
  kind: "WriteKey";
  scene: SceneState;
  format: string;
  steps?: string;
}

export interface WriteLesson {
  kind: "WriteLesson";
  lesson: Lesson;
}
