import type { RunInsight } from '@slipway/backstage-plugin-slipway-common';
import type { RunStore, StoredRun } from '../store/RunStore';

const RUNS_COMPARED = 10;

function factsOf({
  inputs,
  parameters,
  outputs,
}: StoredRun): Record<string, string | undefined> {
  return {
    ...Object.fromEntries(
      (outputs.commits ?? []).map(({ commit }) => [
        'commit',
        commit.slice(0, 12),
      ]),
    ),
    ...Object.fromEntries(
      (outputs.sources ?? []).map(({ reference, digest }) => [
        `image ${reference}`,
        digest.slice(0, 19),
      ]),
    ),
    ...Object.fromEntries(
      Object.entries(parameters).map(([name, value]) => [
        `parameter ${name}`,
        value,
      ]),
    ),
    ...inputs,
  };
}

function changesBetween(
  earlier: StoredRun,
  run: StoredRun,
): RunInsight['changes'] {
  if (!earlier.inputs || !run.inputs) return [];
  const [before, after] = [earlier, run].map(factsOf);
  return (
    Object.keys({ ...after, ...before })
      .filter(path => before[path] !== after[path])
      // A run learns of these as it goes, so their absence says nothing.
      .filter(path => after[path] || !/^(commit$|image )/.test(path))
      .map(path => ({ path, before: before[path], after: after[path] }))
  );
}

export async function insightInto(
  run: StoredRun,
  history: RunStore,
): Promise<RunInsight> {
  const successes = await history.listBefore(run, ['Succeeded'], RUNS_COMPARED);
  if (successes.length === 0) return { changes: [] };
  const durations = successes
    .filter(({ phases }) => !phases.some(({ reusedFrom }) => reusedFrom))
    .map(
      ({ startedAt, finishedAt }) =>
        Date.parse(finishedAt!) - Date.parse(startedAt!),
    )
    .sort((a, b) => a - b);
  const [{ id, name, number }] = successes;
  return {
    typicalMs: durations[Math.floor(durations.length / 2)],
    lastSuccess: { id, name, number },
    changes: changesBetween(successes[0], run),
  };
}
