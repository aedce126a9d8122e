// tsc fails here if a program that was written against the released types, `api.d.ts`, would no longer compile.

import type * as current from "../../ts/package/index";
import type * as released from "./api";

type Holds<Given extends Wanted, Wanted> = Given;

export type Functions = [
  Holds<typeof current.check, typeof released.check>,
  Holds<typeof current.plan, typeof released.plan>,
  Holds<typeof current.SkewError, typeof released.SkewError>,
];

export type Inputs = [
  Holds<released.Input, current.Input>,
  Holds<released.Options, current.Options>,
  Holds<released.Review, current.Review>,
  Holds<released.Version, current.Version>,
  Holds<released.Service, current.Service>,
];

export type Answers = [
  Holds<current.Mode, released.Mode>,
  Holds<current.CommonMode, released.CommonMode>,
  Holds<current.Format, released.Format>,
  Holds<current.Registry, released.Registry>,
  Holds<current.Wire, released.Wire>,
  Holds<current.Order, released.Order>,
  Holds<current.Json, released.Json>,
  Holds<current.Report, released.Report>,
  Holds<current.Headline, released.Headline>,
  Holds<current.Transition, released.Transition>,
  Holds<current.Concern, released.Concern>,
  Holds<current.Problem, released.Problem>,
  Holds<current.Finding, released.Finding>,
  Holds<current.Location, released.Location>,
  Holds<current.Witness, released.Witness>,
  Holds<current.Mark, released.Mark>,
  Holds<current.Plan, released.Plan>,
  Holds<current.Break, released.Break>,
  Holds<current.Outcome, released.Outcome>,
  Holds<current.Step, released.Step>,
];
