import {
  durationToMs,
  isFinished,
} from '@slipway/backstage-plugin-slipway-common';
import { sleep } from '@slipway/kube-runtime';
import { BuildNamespace } from '../cluster/BuildNamespace';
import { buildRunType, type BuildRunObject } from '../cluster/resources';
import type { Stores } from '../store/openStores';
import { withoutRevision } from '../targets';
import { isSaved } from './isSaved';
import { byAge, stateOf, targetOf } from './runFacts';

function ago(duration: string): string {
  return new Date(Date.now() - durationToMs(duration)).toISOString();
}

function expiredRuns({
  runs,
  settings: { retention },
}: BuildNamespace): BuildRunObject[] {
  const byTarget = new Map<string, BuildRunObject[]>();
  for (const run of runs.list().filter(one => isFinished(stateOf(one)))) {
    const key = JSON.stringify([
      run.spec.buildRef,
      Object.entries(withoutRevision(targetOf(run))).sort(),
    ]);
    if (!byTarget.has(key)) byTarget.set(key, []);
    byTarget.get(key)!.push(run);
  }
  // Someone may still be waiting for a run that has only just ended.
  const [oldest, settled] = [
    ago(retention.buildRuns.age),
    ago(retention.interval),
  ];
  return [...byTarget.values()].flatMap(own => {
    const newestFirst = own.sort(byAge).reverse();
    const lastSuccess = newestFirst.find(run => stateOf(run) === 'Succeeded');
    return newestFirst.filter((run, index) => {
      const { finishedAt = '' } = run.status!;
      return (
        run !== lastSuccess &&
        finishedAt < settled &&
        (index >= retention.buildRuns.count || finishedAt < oldest)
      );
    });
  });
}

async function prune(
  namespace: BuildNamespace,
  stores: Stores,
  signal: AbortSignal,
): Promise<void> {
  for (const run of expiredRuns(namespace)) {
    if (signal.aborted) return;
    if (
      await isSaved(stores.runs, namespace.cachedBuild(run.spec.buildRef), run)
    ) {
      await namespace.client.delete(buildRunType, run.metadata, {
        uid: run.metadata.uid,
      });
    }
  }
  const { count, age } = namespace.settings.retention.history;
  const place = { cluster: namespace.cluster, namespace: namespace.name };
  // A run that the cluster still has would only be recorded again.
  await stores.pruner.prune(
    place,
    { count, since: ago(age) },
    id => Boolean(namespace.runById(id)),
    signal,
  );
}

/** Removes old BuildRuns, with all that they own, and old history. Never rejects. */
export async function pruneRegularly(
  namespace: BuildNamespace,
  stores: Stores,
  signal: AbortSignal,
): Promise<void> {
  for (;;) {
    await sleep(
      Math.min(
        durationToMs(namespace.settings.retention.interval),
        2 ** 31 - 1,
      ),
      signal,
    );
    if (signal.aborted) return;
    await prune(namespace, stores, signal).catch(error =>
      namespace.logger.warn(
        `Cannot prune the runs of ${namespace.name} now: ${error.message}`,
      ),
    );
  }
}
