import { ConflictError } from '@backstage/errors';
import {
  ENTITY_ANNOTATION,
  SECRET_LABEL,
  type Access,
  type AppliedManifests,
  type RunPreview,
} from '@slipway/backstage-plugin-slipway-common';
import type { KubeObject } from '@slipway/kube-runtime';
import { dataType, type BuildNamespace } from '../cluster/BuildNamespace';
import {
  summariseData,
  type DataKind,
  type DataObject,
  type DataSummary,
} from '../cluster/dataSummary';
import { slipwayType, type BuildObject } from '../cluster/resources';
import type { FindData } from '../planning/references';
import { entityOf } from '../runs/observedRun';
import type { FindSupport } from '../supports/SupportCaches';
import {
  supportingKind,
  type SupportObject,
} from '../supports/supportingKinds';
import { checkBuild } from './checkBuild';
import { invalid, toApiError } from './errors';
import {
  isBuildManifest,
  withoutReserved,
  type BuildManifest,
  type Manifest,
} from './manifests';
import { overwriteBuild } from './overwriteBuild';
import { buildView } from './views';

/** Where manifests go. The caller has been found to have write access there. */
export interface Destination {
  namespace: BuildNamespace;
  entityRef?: string;
  access: Access;
  /** The build that the manifests replace. */
  current?: BuildObject;
}

interface Write {
  /** Its kind and name. */
  subject: string;
  send(options: { dryRun: boolean }): Promise<KubeObject>;
}

/** On an object other than a build that the API created, and so may update. */
const MANAGED_LABEL = 'slipway.dev/created-by-api';

export function isEditable(
  kind: string,
  object: KubeObject,
  entityRef?: string,
): boolean {
  const { labels = {} } = object.metadata;
  return (
    labels[MANAGED_LABEL] === 'true' &&
    entityOf(object) === entityRef &&
    (kind !== 'Secret' || labels[SECRET_LABEL] === 'build')
  );
}

function metadataFor(
  { namespace, entityRef }: Omit<Destination, 'access'>,
  { name, labels, annotations }: Manifest['metadata'],
): KubeObject['metadata'] {
  return {
    ...namespace.key(name),
    labels: withoutReserved(labels),
    annotations: {
      ...withoutReserved(annotations),
      ...(entityRef && { [ENTITY_ANNOTATION]: entityRef }),
    },
  };
}

async function dataWrite(
  destination: Destination,
  manifest: Manifest,
): Promise<Write> {
  const { kind, metadata } = manifest;
  const isSecret = kind === 'Secret';
  if (isSecret && (metadata.labels?.[SECRET_LABEL] ?? 'build') !== 'build') {
    const message = `can only be build for the Secret ${metadata.name}: create signing keys with kubectl`;
    throw invalid([{ path: `metadata.labels.${SECRET_LABEL}`, message }]);
  }
  const { namespace } = destination;
  const supporting = supportingKind(kind);
  const type = supporting
    ? slipwayType(supporting)
    : dataType(kind as DataKind);
  const existing = await namespace.client.get(
    type,
    namespace.key(metadata.name),
  );
  if (existing && !isEditable(kind, existing, destination.entityRef)) {
    throw new ConflictError(
      `The ${kind} ${metadata.name} exists, and Slipway did not create it for this entity. Choose another name.`,
    );
  }
  const own = metadataFor(destination, metadata);
  const object = {
    ...manifest,
    metadata: {
      ...own,
      resourceVersion: existing?.metadata.resourceVersion,
      labels: {
        ...own.labels,
        [MANAGED_LABEL]: 'true',
        ...(isSecret && { [SECRET_LABEL]: 'build' }),
      },
    },
  };
  return {
    subject: `${kind} ${metadata.name}`,
    send: options =>
      existing
        ? namespace.client.update(type, object, options)
        : namespace.client.create(type, object, options),
  };
}

async function buildWrite(
  destination: Destination,
  manifest: BuildManifest,
): Promise<Write> {
  const { namespace, current } = destination;
  const { kind, metadata, spec } = manifest;
  const subject = `${kind} ${metadata.name}`;
  const edit = { metadata: metadataFor(destination, metadata), spec };
  if (current) {
    const isVersioned = metadata.resourceVersion !== undefined;
    const overwrite = { read: current, edit, isVersioned };
    return {
      subject,
      send: options => overwriteBuild(namespace, overwrite, options),
    };
  }
  if (await namespace.readBuild({ kind, name: metadata.name })) {
    throw new ConflictError(
      `The ${kind} ${metadata.name} exists in ${namespace.name}. Replace it with PUT, or choose another name.`,
    );
  }
  const type = slipwayType(namespace.kinds.get(kind)!);
  return {
    subject,
    send: options =>
      namespace.client.create(type, { ...manifest, ...edit }, options),
  };
}

async function sendAll(
  writes: Write[],
  dryRun: boolean,
): Promise<KubeObject[]> {
  const written: KubeObject[] = [];
  for (const write of writes) {
    try {
      written.push(await write.send({ dryRun }));
    } catch (thrown) {
      const error = toApiError(thrown);
      const applied = dryRun
        ? []
        : written.map(one => `${one.kind} ${one.metadata.name}`);
      error.message = `${write.subject}: ${error.message} (applied: ${applied.join(', ') || 'nothing'})`;
      throw error;
    }
  }
  return written;
}

/** Checks the manifests whole, then writes them: the builds last, so that none starts without what it names. */
export async function applyManifests(
  destination: Destination,
  manifests: Manifest[],
  { dryRun }: { dryRun: boolean },
): Promise<AppliedManifests> {
  const { namespace, access } = destination;
  const builds = manifests.filter(isBuildManifest);
  const writes: Write[] = [];
  for (const manifest of manifests) {
    if (!isBuildManifest(manifest))
      writes.push(await dataWrite(destination, manifest));
  }
  for (const build of builds) writes.push(await buildWrite(destination, build));
  const tried = await sendAll(writes, true);

  const findData: FindData = async (kind, name) => {
    const own = tried.find(
      one => one.kind === kind && one.metadata.name === name,
    );
    return own
      ? summariseData(kind, own as DataObject)
      : namespace.findData(kind, name);
  };
  const findSupport: FindSupport = (kind, name) => {
    const own = tried.find(
      one => one.kind === kind && one.metadata.name === name,
    );
    return own
      ? (own as SupportObject).spec
      : namespace.supports.find(kind, name);
  };
  const warnings = manifests
    .filter(
      ({ metadata }) =>
        (metadata.namespace ?? namespace.name) !== namespace.name,
    )
    .map(
      ({ kind, metadata }) =>
        `${kind} ${metadata.name} names the namespace ${metadata.namespace}, and goes to ${namespace.name}.`,
    );
  const previews: RunPreview[] = [];
  for (const build of builds) {
    const checked = await checkBuild(namespace, build, {
      findData,
      findSupport,
    });
    warnings.push(...checked.warnings);
    previews.push(...checked.previews);
  }

  const written = dryRun ? tried : await sendAll(writes, false);
  const items = written.map(object => {
    const { cluster, name } = namespace;
    if (!dryRun) namespace.supports.own.get(object.kind!)?.remember(object);
    if (!dryRun)
      namespace.data[object.kind as DataKind]?.remember(object as DataSummary);
    const cache = namespace.builds.get(object.kind!);
    if (!cache)
      return {
        cluster,
        namespace: name,
        kind: object.kind!,
        name: object.metadata.name,
        spec: (object as BuildObject).spec,
      };
    if (!dryRun) cache.remember(object as BuildObject);
    return buildView(namespace, object as BuildObject, access);
  });
  return { items, warnings, previews };
}
