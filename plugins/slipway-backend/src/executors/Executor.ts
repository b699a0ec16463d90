import type {
  Failure,
  PhaseStatus,
  RunOutputs,
  StepStatus,
  Waiting,
} from '@slipway/backstage-plugin-slipway-common';
import type { KubeObject, ObjectMeta, PodSpec } from '@slipway/kube-runtime';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { PodContext } from './podSpec';

export type ChildRef = NonNullable<PhaseStatus['child']>;

/** What a phase's child says of itself. */
export interface Observation {
  state: 'Running' | 'Succeeded' | 'Failed';
  /** Those that have started. */
  steps: StepStatus[];
  waiting?: Waiting;
  failure?: Failure;
  outputs?: Array<Partial<RunOutputs>>;
  /** A wait that turns into a failure without any event. */
  recheckInMs?: number;
}

export interface ChildRequest {
  metadata: ObjectMeta;
  context: PodContext;
  /** Made from `context`, and checked. */
  pod: PodSpec;
}

/** Makes a phase's child, and reads its state back. */
export interface Executor {
  kind: string;
  /** The child was there before the run, and outlives it. */
  isShared?: boolean;
  /** Creates the child, or returns the object that has its name already. */
  create(namespace: BuildNamespace, request: ChildRequest): Promise<KubeObject>;
  /** Undefined if the child is gone. */
  observe(
    namespace: BuildNamespace,
    child: ChildRef,
    runId: string,
  ): Promise<Observation | undefined>;
}

/** Thrown by `create` when the phase should do nothing. The run goes on. */
export class PhaseSkipped extends Error {
  readonly name = 'PhaseSkipped';
}
