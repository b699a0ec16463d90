import type { Pod } from '@slipway/kube-runtime';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { Masker } from '../logs/createMasker';
import { maskerFor } from '../logs/maskerFor';
import type { Observation } from './Executor';
import { reportOf } from './stepReports';

/** What a step says in its own words may hold a Secret's value, as its log may. */
export async function maskReports(
  { client }: BuildNamespace,
  pod: Pod | undefined,
  seen: Observation,
): Promise<Observation> {
  const { state, failure, outputs = [] } = seen;
  const hasTexts = outputs.some(({ results, playbook }) => results ?? playbook);
  const isExplained =
    pod && failure?.step && reportOf(pod, failure.step).failure;
  if (!pod || !(hasTexts || isExplained)) return seen;
  if (state === 'Running')
    return { ...seen, outputs: outputs.map(({ commits }) => ({ commits })) };

  const mask = await maskerFor(client, pod).catch((error): Masker => {
    if (error.name !== 'SecretGoneError') throw error;
    return () => `(hidden, since the Secret ${error.message} is gone)`;
  });
  return {
    ...seen,
    failure: failure && { ...failure, message: mask(failure.message) },
    outputs: outputs.map(({ results, playbook, ...rest }) => ({
      ...rest,
      results: results?.map(({ name, value }) => ({
        name,
        value: mask(value),
      })),
      playbook: playbook && {
        ...playbook,
        failures: playbook.failures.map(one => ({
          ...one,
          task: mask(one.task),
          message: mask(one.message),
        })),
      },
    })),
  };
}
