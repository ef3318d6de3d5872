import type { components } from "./schema.js";

type Schemas = components["schemas"];

export type Check = Schemas["Check"];
export type CheckRequest = Schemas["CheckRequest"];
export type CheckSummary = Schemas["CheckSummary"];
export type Document = Schemas["Document"];
export type EvidenceItem = Schemas["EvidenceItem"];
export type Feedback = Schemas["Feedback"];
export type Footage = Schemas["Footage"];
export type TraceFrame = Schemas["TraceFrame"];
export type Health = Schemas["Health"];
export type ImageReport = Schemas["ImageReport"];
export type Triple = Schemas["Triple"];
export type WeighedClaim = Schemas["WeighedClaim"];
export type Recheck = Schemas["Recheck"];
export type Sentence = Schemas["Sentence"];
export type Source = Schemas["Source"];
export type Judgement = Schemas["Judgement"];
export type Persuasion = Schemas["Persuasion"];
export type Span = Schemas["Span"];
export type Copy = Schemas["Copy"];
export type FactCheck = Schemas["FactCheck"];
export type Feed = Schemas["Feed"];
export type Library = Schemas["Library"];
export type LibraryHit = Schemas["LibraryHit"];
export type LibraryImport = Schemas["LibraryImport"];
