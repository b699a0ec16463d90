import {
  isFinished,
  type RunState,
} from '@slipway/backstage-plugin-slipway-common';
import type { Knex } from 'knex';
import type { NamespaceRef } from './RunStore';

export interface RunFilter {
  entityRef?: string;
  states?: RunState[];
  buildKind?: string;
  buildName?: string;
  /** Only runs in one of these. */
  namespaces?: NamespaceRef[];
  /** Only runs that this caller started, or of those entities. */
  mine?: { caller: string; entityRefs: string[] };
}

export function isSqlite(db: Knex): boolean {
  return String(db.client.config.client).includes('sqlite');
}

/** The index of the filter that is likely to leave the fewest runs. */
function narrowestIndex(
  { states, buildName, entityRef, buildKind, namespaces }: RunFilter,
  ofMine?: string,
): string {
  const choices: Array<[applies: unknown, index: string]> = [
    [states && !states.some(isFinished), 'state'],
    [buildName, 'build_name'],
    [entityRef, 'entity'],
    [ofMine, ofMine!],
    [buildKind, 'kind'],
    [states, 'state'],
    [namespaces?.length, 'namespace'],
  ];
  return `runs_by_${choices.find(([applies]) => applies)?.[1] ?? 'age'}`;
}

function matching(
  db: Knex,
  filter: RunFilter,
  ofMine?: string,
): Knex.QueryBuilder {
  const { entityRef, states, buildKind, buildName, namespaces } = filter;
  // SQLite has no statistics to choose by, and would sort every run on the event loop.
  const query = isSqlite(db)
    ? db.from(db.raw('runs indexed by ??', [narrowestIndex(filter, ofMine)]))
    : db('runs');
  if (entityRef)
    query.where('entity_ref', entityRef.toLocaleLowerCase('en-US'));
  if (states) query.whereIn('state', states);
  if (buildKind) query.where('build_kind', buildKind);
  if (buildName) query.where('build_name', buildName);
  if (namespaces) {
    // An index can follow the two lists. The pairs make them exact.
    query
      .whereIn(
        'cluster',
        namespaces.map(({ cluster }) => cluster),
      )
      .whereIn(
        'namespace',
        namespaces.map(({ namespace }) => namespace),
      )
      .whereIn(
        db.raw("cluster || '/' || namespace") as unknown as string,
        namespaces.map(({ cluster, namespace }) => `${cluster}/${namespace}`),
      );
  }
  return query;
}

/** Queries that together find the filter's runs, each along one index. They may overlap. */
export function runQueries(db: Knex, filter: RunFilter): Knex.QueryBuilder[] {
  const { mine } = filter;
  if (!mine) return [matching(db, filter)];
  return [
    matching(db, filter, 'starter').where('started_by', mine.caller),
    matching(db, filter, 'entity').whereIn('entity_ref', mine.entityRefs),
  ];
}
