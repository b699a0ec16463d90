import type { InputCopy } from '@slipway/backstage-plugin-slipway-common';
import { dataType, type BuildNamespace } from '../cluster/BuildNamespace';
import {
  summariseData,
  type DataKind,
  type DataObject,
} from '../cluster/dataSummary';
import { hashOf } from '../names';
import type { BuildRunObject } from '../cluster/resources';
import { createOrGet } from '../executors/children';
import {
  resolveReferences,
  usedDigests,
  type Reference,
} from '../planning/references';
import { childMetadata, childName } from './runFacts';

function usedValues(
  { keys, isWhole }: Reference,
  values?: Record<string, string>,
): Record<string, string> | undefined {
  if (isWhole || !values) return values;
  return Object.fromEntries(
    Object.entries(values).filter(([key]) => keys.includes(key)),
  );
}

/**
 * Takes immutable copies of a run's inputs, so that an edit cannot reach a run
 * half-way. The digests are of what was copied, not of what the cache shows.
 */
export async function copyInputs(
  namespace: BuildNamespace,
  run: BuildRunObject,
  references: Reference[],
): Promise<{ copies: InputCopy[]; digests: unknown }> {
  const read = new Map<string, DataObject>();
  const digests = await resolveReferences(references, async (kind, name) => {
    const object =
      read.get(`${kind}/${name}`) ?? (await namespace.readData(kind, name));
    if (object) read.set(`${kind}/${name}`, object);
    return object && summariseData(kind, object);
  });

  const copies: InputCopy[] = [];
  for (const reference of references.filter(({ use }) => use === 'input')) {
    const { name } = reference;
    const kind = reference.kind as DataKind;
    const original = read.get(`${kind}/${name}`)!;
    const content = usedDigests(reference, summariseData(kind, original));
    const copy = childName(run, 'input', [kind, name, content]);
    await createOrGet<DataObject>(namespace, dataType(kind), {
      metadata: childMetadata(run, copy),
      immutable: true,
      data: usedValues(reference, original.data),
      binaryData: usedValues(reference, original.binaryData),
    });
    copies.push({ kind, name, copy, digest: hashOf(content) });
  }
  return { copies, digests };
}
