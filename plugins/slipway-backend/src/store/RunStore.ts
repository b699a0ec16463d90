import { InputError } from '@backstage/errors';
import {
  isFinished,
  type Page,
  type RunRecord,
  type RunState,
  type Trigger,
} from '@slipway/backstage-plugin-slipway-common';
import type { Knex } from 'knex';
import { hashOf } from '../names';
import { withoutRevision } from '../targets';
import { runQueries, type RunFilter } from './runQueries';

/** A run as the cluster shows it. Only Slipway's own record says who started it. */
export type ObservedRun = Omit<StoredRun, 'trigger'>;

export interface StoredRun extends RunRecord {
  /** What it was built from, by path, to compare runs by. */
  inputs?: Record<string, string>;
}

export interface NamespaceRef {
  cluster: string;
  namespace: string;
}

interface RunRow {
  seq: number | string;
  id: string;
  cluster: string;
  namespace: string;
  entity_ref: string | null;
  build_kind: string;
  build_name: string;
  target: string;
  started_by: string | null;
  announced: RunState | null;
  state: RunState;
  created_at: string;
  trigger: string | null;
  record: string;
  logs_saved: boolean;
}

const CURSOR = /^([0-9T:.Z-]{1,32})_(\d{1,15})$/;

function toRow(
  run: ObservedRun,
): Omit<RunRow, 'seq' | 'trigger' | 'started_by' | 'announced' | 'logs_saved'> {
  return {
    id: run.id,
    cluster: run.cluster,
    namespace: run.namespace,
    entity_ref: run.entityRef?.toLocaleLowerCase('en-US') ?? null,
    build_kind: run.build.kind,
    build_name: run.build.name,
    target: hashOf(withoutRevision(run.target)),
    state: run.state,
    created_at: run.createdAt,
    record: JSON.stringify(run),
  };
}

function placeOf({
  cluster,
  namespace,
  name,
}: NamespaceRef & { name: string }): string {
  return `${cluster}/${namespace}/${name}`;
}

function toRecord({ record, trigger }: RunRow): StoredRun {
  return {
    ...JSON.parse(record),
    trigger: trigger ? JSON.parse(trigger) : { reason: 'External' },
  };
}

/** The history of runs, which outlives their BuildRuns. */
export class RunStore {
  constructor(private readonly db: Knex) {}

  /** Notes why a run is about to be created, so that a crash just after that loses nothing. */
  async recordIntent(
    run: NamespaceRef & { name: string },
    trigger: Trigger,
  ): Promise<void> {
    const row = {
      place: placeOf(run),
      noted_at: new Date().toISOString(),
      trigger: JSON.stringify(trigger),
    };
    await this.db('run_intents').insert(row).onConflict('place').ignore();
  }

  /** Records why Slipway created a run. The first reason given stays. */
  async recordCreated(run: ObservedRun, trigger: Trigger): Promise<RunRecord> {
    await this.insertIfNew(run);
    await this.runs()
      .where({ id: run.id, trigger: null })
      .update({
        trigger: JSON.stringify(trigger),
        started_by: trigger.by ?? null,
      });
    await this.db('run_intents')
      .where({ place: placeOf(run) })
      .delete();
    return (await this.get(run.id))!;
  }

  /**
   * Inserts or updates a run. A finished run stays as it is, and a run keeps its
   * first entity. Returns whether anything changed.
   */
  async save(run: ObservedRun): Promise<boolean> {
    const { id } = run;
    const stored = await this.runs().where({ id }).first();
    if (!stored) {
      const intent = await this.db('run_intents')
        .where({ place: placeOf(run) })
        .first();
      if (intent) await this.recordCreated(run, JSON.parse(intent.trigger));
      else if (await this.insertIfNew(run)) return true;
      // Someone else may have inserted an older state just before.
      await this.save(run);
      return true;
    }
    if (isFinished(stored.state)) return false;
    const entityRef = toRecord(stored).entityRef ?? run.entityRef;
    const row = toRow({ ...run, entityRef });
    if (row.record === stored.record) return false;
    await this.runs()
      .where({ id })
      .whereIn('state', ['Queued', 'Running'])
      .update(row);
    return true;
  }

  async get(id: string): Promise<StoredRun | undefined> {
    const row = await this.runs().where({ id }).first();
    return row && toRecord(row);
  }

  /** Newest first. */
  async list(
    filter: RunFilter,
    { limit, cursor }: { limit: number; cursor?: string },
  ): Promise<Page<RunRecord>> {
    const [, createdAt, seq] = CURSOR.exec(cursor ?? '') ?? [];
    if (cursor && !seq)
      throw new InputError('cursor: is not one that this list gave');
    const parts: RunRow[][] = await Promise.all(
      runQueries(this.db, filter).map(query => {
        if (cursor)
          query.whereRaw('(created_at, seq) < (?, ?)', [
            createdAt,
            Number(seq),
          ]);
        return query
          .orderBy('created_at', 'desc')
          .orderBy('seq', 'desc')
          .limit(limit + 1);
      }),
    );
    const rows = [
      ...new Map(parts.flat().map(row => [row.id, row])).values(),
    ].sort(
      (a, b) =>
        Date.parse(b.created_at) - Date.parse(a.created_at) ||
        Number(b.seq) - Number(a.seq),
    );
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return {
      items: rows.slice(0, limit).map(toRecord),
      nextCursor: last && `${last.created_at}_${last.seq}`,
    };
  }

  /** Earlier runs of the same target, newest first. */
  async listBefore(
    run: RunRecord,
    states: RunState[],
    limit: number,
  ): Promise<StoredRun[]> {
    const { cluster, namespace, build_kind, build_name, target, entity_ref } =
      toRow(run);
    const own = await this.runs().where({ id: run.id }).first('seq');
    const rows = await this.runs()
      .where({ cluster, namespace, build_kind, build_name, target, entity_ref })
      .whereIn('state', states)
      .whereRaw('(created_at, seq) < (?, ?)', [
        run.createdAt,
        Number(own?.seq ?? 0),
      ])
      .orderBy('created_at', 'desc')
      .orderBy('seq', 'desc')
      .limit(limit);
    return rows.map(toRecord);
  }

  /** Gives the run to only one caller, and once for each state. */
  async claimAnnouncement(
    id: string,
    state: RunState,
  ): Promise<StoredRun | undefined> {
    const [row] = await this.runs()
      .where({ id })
      .where(unannounced =>
        unannounced.whereNull('announced').orWhereNot({ announced: state }),
      )
      .update({ announced: state })
      .returning('*');
    return row && toRecord(row);
  }

  /** Runs that have not finished, or whose logs are not yet saved. */
  async listOpenIds(namespace: NamespaceRef): Promise<string[]> {
    return this.runs()
      .where({ ...namespace, logs_saved: false })
      .pluck('id');
  }

  /** Notes that every log of a finished run is complete. */
  async markLogsSaved(id: string): Promise<void> {
    await this.runs().where({ id }).update({ logs_saved: true });
  }

  async areLogsSaved(id: string): Promise<boolean> {
    const row = await this.runs().where({ id }).first('logs_saved');
    return Boolean(row?.logs_saved);
  }

  private async insertIfNew(run: ObservedRun): Promise<boolean> {
    const inserted = await this.runs()
      .insert(toRow(run))
      .onConflict('id')
      .ignore()
      .returning('id');
    return inserted.length > 0;
  }

  private runs(): Knex.QueryBuilder<RunRow, RunRow[]> {
    return this.db<RunRow, RunRow[]>('runs');
  }
}
