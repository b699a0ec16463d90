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
  spec?: BuildSpec & Record<string, unknown>;
  status: BuildStatus & Record<string, unknown>;
  access: Access;
}

export interface BuildList extends Page<Build> {
  /** Why the list may be stale or incomplete, such as a cluster that is down. */
  warnings: string[];
}

/** What `POST /builds` wrote, or on a dry run would write. */
export interface AppliedManifests {
  /** ConfigMaps and Secrets have no `spec`. */
  items: Array<BuildRef & Partial<Build>>;
  warnings: string[];
}

export interface Trigger {
  /** `External` is a BuildRun that was made by hand, as with kubectl. */
  reason:
    | 'Manual'
    | 'Created'
    | 'InputsChanged'
    | 'NewTarget'
    | 'SourceChanged'
    | 'ImageVanished'
    | 'Scheduled'
    | 'External';
  /** Which source moved, or which image vanished. */
  message?: string;
  /** The user or service that asked for a `Manual` run. */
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
  waiting?: Waiting;
  failure?: Failure;
  outputs: RunOutputs;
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
  /** The backend that reconciles this cluster, if one does. */
  leader?: string;
}

export interface Health {
  clusters: ClusterHealth[];
  /** Set when no cluster is configured. */
  message?: string;
}
