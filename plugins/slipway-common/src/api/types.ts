import type { RunPolicy } from '../schemas';
import type { BuildSpec, BuildStatus } from '../schemas/build';
import type {
  Failure,
  PhaseStatus,
  RunOutputs,
  RunState,
  RunTarget,
  Waiting,
} from '../schemas/buildRun';

export interface Page<T> {
  items: T[];
  nextCursor?: string;
}

export interface BuildRef {
  cluster: string;
  namespace: string;
  kind: string;
  name: string;
}

export type Verdict = { allowed: true } | { allowed: false; reason: string };

/** What the caller may do. The backend checks again on each request. */
export interface Access {
  /** See specs, parameters, messages, logs and files. */
  read: Verdict;
  write: Verdict;
  start: Verdict;
  cancel: Verdict;
}

/** Without `access.read`, only ids, names, states and times are filled in. */
export interface Build extends BuildRef {
  entityRef?: string;
  createdAt?: string;
  /** Send it back as `metadata.resourceVersion` when replacing the build. */
  resourceVersion?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  /** The tool that applied it, and would undo an edit. */
  managedBy?: 'Flux' | 'Argo CD' | 'Helm';
  spec?: BuildSpec & Record<string, unknown>;
  status: BuildStatus & Record<string, unknown>;
  access: Access;
}

export interface BuildList extends Page<Build> {
  /** Why the list may be stale or incomplete, such as a cluster that is down. */
  warnings: string[];
}

/** What a run of one target would do, with default parameters. */
export interface RunPreview {
  build: { kind: string; name: string };
  target: RunTarget;
  runPolicy: RunPolicy;
  phases: Array<{
    name: string;
    steps: Array<{ name: string; image?: string }>;
  }>;
  pushes: string[];
}

/** What `POST /builds` wrote, or on a dry run would write. */
export interface AppliedManifests {
  /** ConfigMaps and Secrets have no `spec`. */
  items: Array<BuildRef & Partial<Build>>;
  warnings: string[];
  previews: RunPreview[];
}

export interface Trigger {
  /** `External` is a BuildRun that was made by hand, as with kubectl. */
  reason:
    | 'Manual'
    | 'Rerun'
    | 'Created'
    | 'InputsChanged'
    | 'NewTarget'
    | 'SourceChanged'
    | 'ImageVanished'
    | 'Scheduled'
    | 'External';
  /** Which source moved, or which image vanished. */
  message?: string;
  /** The user or service that asked for a `Manual` run or a `Rerun`. */
  by?: string;
}

export type RunPhase = Omit<PhaseStatus, 'child'>;

/** A run as history keeps it. */
export interface RunRecord {
  id: string;
  name: string;
  number?: number;
  cluster: string;
  namespace: string;
  entityRef?: string;
  build: { kind: string; name: string };
  target: RunTarget;
  state: RunState;
  /** A cancel was asked for, and the run has not stopped yet. */
  cancelling?: boolean;
  trigger: Trigger;
  parameters: Record<string, string>;
  createdAt: string;
  startedAt?: string;
  finishedAt?: string;
  phases: RunPhase[];
  waiting?: Waiting & { hint?: string };
  /** Only a single run's answer has `lastLines`, from the failed step's log. */
  failure?: Failure & { lastLines?: string[] };
  outputs: RunOutputs;
  /** The name of the newer automatic run that took its place in the queue. */
  supersededBy?: string;
}

/** Without `access.read`, only ids, names, states and times are filled in. */
export interface Run extends Omit<
  RunRecord,
  'parameters' | 'outputs' | 'trigger'
> {
  trigger?: Trigger;
  parameters?: Record<string, string>;
  outputs?: RunOutputs;
  access: Access;
  /** Counted from 1, while it waits for a slot. */
  queuePosition?: number;
  /** Why its state may be out of date, such as a cluster that is away. */
  stale?: string;
}

/** What earlier runs of the same target say of a run. */
export interface RunInsight {
  /** The median duration of the last successful ones. */
  typicalMs?: number;
  lastSuccess?: Pick<RunRecord, 'id' | 'name' | 'number'>;
  /** Since that run. A long or secret value is given as a hash that begins with `#`. */
  changes: Array<{ path: string; before?: string; after?: string }>;
}

/** Lets any signed-in caller read and cancel one run, as far as its issuer could. */
export interface RunToken {
  token: string;
  expiresAt: string;
}

/** The payload of the events with the topic `slipway.runs`: one each time a run's state changes. */
export type RunEvent = Pick<
  RunRecord,
  | 'id'
  | 'name'
  | 'number'
  | 'cluster'
  | 'namespace'
  | 'entityRef'
  | 'build'
  | 'state'
>;

export interface KindForm {
  /** The fields to show first, as dotted paths without list indexes. */
  common: string[];
  /** The spec that a new one starts with. */
  starter: Record<string, unknown>;
}

export interface KindInfo extends KindForm {
  kind: string;
  description: string;
  /** False for a kind that builds only name. */
  isBuild: boolean;
  /** The JSON Schema of its spec. */
  schema: Record<string, unknown>;
}

export interface Choice {
  name: string;
  /** Of a Secret or ConfigMap. */
  keys?: string[];
  /** The API made it for this entity, and so may replace it. */
  editable?: boolean;
}

/** Where an entity's builds go, and what they can name there. */
export interface Placement {
  cluster: string;
  namespace: string;
  access: Access;
  /** The rest is empty without `access.write`. */
  registries: string[];
  /** By kind. */
  choices: Record<string, Choice[]>;
}

export interface StartRunsRequest {
  parameters?: Record<string, string>;
  /** Only the targets with these values. Default: all of them. */
  target?: RunTarget;
}

export interface LogLine {
  at: string;
  text: string;
}

export interface LogPage {
  lines: LogLine[];
  /** Pass it to the next request to get the lines after these. */
  cursor: string;
  /** No line will follow these. */
  complete: boolean;
}

export interface Builder {
  cluster: string;
  name: string;
  ready: boolean;
  reason: string;
  message: string;
  /** The object is an example that no kpack controller maintains. */
  sample: boolean;
  /** By digest. */
  image?: string;
  updatedAt?: string;
  /** The entities whose builds name it, of those that the caller may see. */
  usedBy: string[];
  /** Every buildpack in the builder, those inside others too. */
  contents: Array<{ name: string; version: string }>;
  stacks: Array<{ name: string; description: string }>;
  buildpacks: Array<{ name: string; version: string; stack: string }>;
  /** The detection order, with every member of each group. */
  groups: Array<{
    buildpacks: Array<{ name: string; version: string; optional: boolean }>;
  }>;
}

export interface BuilderList extends Page<Builder> {
  /** Why a cluster has no builders to show, such as kpack not being installed. */
  warnings: string[];
}

export interface MissingRight {
  /** Not set for a cluster-wide right. */
  namespace?: string;
  group: string;
  resource: string;
  verbs: string[];
}

export interface ClusterHealth {
  name: string;
  reachable: boolean;
  /** Why it is not reachable. */
  error?: string;
  crds: { installed: boolean; missing: string[] };
  missingRights: MissingRight[];
  storageClass?: { name?: string; exists: boolean };
  /** The backend that reconciles this cluster, if one does. */
  leader?: string;
}

export interface Health {
  clusters: ClusterHealth[];
  /** Set when no cluster is configured. */
  message?: string;
}
