import type {
  LogLine,
  LogPage,
  Page,
  RunRecord,
  RunState,
  Trigger,
} from '@slipway/backstage-plugin-slipway-common';

/** A run as the cluster shows it. Only Slipway's own record says who started it. */
export type ObservedRun = Omit<RunRecord, 'trigger'>;

export interface RunFilter {
  entityRef?: string;
  states?: RunState[];
  cluster?: string;
  namespace?: string;
  build?: { kind?: string; name?: string };
  /** Only runs in one of these namespaces. */
  namespaces?: Array<{ cluster: string; namespace: string }>;
}

/** The history of runs, which outlives their BuildRuns. */
export interface RunStore {
  /**
   * Records a run that Slipway has just created. If the run was saved first, only
   * its trigger is set, and only if it has none yet. Returns what is stored.
   */
  recordCreated(run: ObservedRun, trigger: Trigger): Promise<RunRecord>;
  /**
   * Inserts or updates a run, and keeps its trigger (`External` if it has none).
   * A finished run never becomes unfinished. Returns whether anything changed.
   */
  save(run: ObservedRun): Promise<boolean>;
  get(id: string): Promise<RunRecord | undefined>;
  /** Newest first. */
  list(
    filter: RunFilter,
    page: { limit: number; cursor?: string },
  ): Promise<Page<RunRecord>>;
  /** Runs of a cluster that have not finished, or whose logs are not marked as saved. */
  listOpenIds(cluster: string): Promise<string[]>;
  /** Notes that every log of a finished run is complete. */
  markLogsSaved(id: string): Promise<void>;
  areLogsSaved(id: string): Promise<boolean>;
}

export interface StepKey {
  runId: string;
  phase: string;
  step: string;
}

/** The reading side of stored logs. It works on every replica. */
export interface LogReader {
  /**
   * A bounded page of lines after `cursor`. With none to give, it waits up to
   * `waitMs` for more. Throws an `InputError` for a cursor it did not issue.
   */
  read(
    key: StepKey,
    options?: { cursor?: string; waitMs?: number; signal?: AbortSignal },
  ): Promise<LogPage>;
  /** Every line stored so far, in bounded batches. */
  readAll(key: StepKey): AsyncIterable<LogLine[]>;
}
