import { InputError, NotFoundError } from '@backstage/errors';
import {
  SECRET_LABEL,
  type BuildRef,
  type Choice,
  type KindForm,
  type KindInfo,
  type Page,
  type Placement,
} from '@slipway/backstage-plugin-slipway-common';
import type { BuildKind } from '@slipway/backstage-plugin-slipway-node';
import { resourceTypes, type KubeObject } from '@slipway/kube-runtime';
import { z } from 'zod';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { DataObject, DataSummary } from '../cluster/dataSummary';
import { slipwayType } from '../cluster/resources';
import { entityOf } from '../runs/observedRun';
import type { NamespaceRef } from '../store/RunStore';
import {
  supportingKind,
  supportingKinds,
  type SupportingKind,
  type SupportObject,
} from '../supports/supportingKinds';
import { isEditable } from './applyManifests';
import { parseEntityInput, requireEntity } from './BuildService';
import type { Caller } from './Caller';
import type { Clusters } from './Clusters';
import { placementOf } from './placement';

/** What a form needs to make or edit a build. */
export class FormService {
  private readonly kinds: KindInfo[];

  constructor(
    private readonly clusters: Clusters,
    buildKinds: BuildKind[],
  ) {
    const infoOf = (
      { kind, description, specSchema }: BuildKind | SupportingKind,
      isBuild: boolean,
      form?: KindForm,
    ): KindInfo => {
      const schema = z.toJSONSchema(specSchema, { io: 'input' });
      return {
        kind,
        description,
        isBuild,
        schema,
        common: isBuild ? [] : Object.keys(schema.properties ?? {}),
        starter: {},
        ...form,
      };
    };
    this.kinds = [
      ...buildKinds.map(one => infoOf(one, true, one.form)),
      ...supportingKinds.map(one => infoOf(one, false)),
    ];
  }

  async listKinds(): Promise<Page<KindInfo>> {
    return { items: this.kinds };
  }

  async placement(
    caller: Caller,
    query: Partial<NamespaceRef> & { entityRef?: string },
  ): Promise<Placement> {
    const entityRef = parseEntityInput(query.entityRef);
    const namespace =
      query.cluster && query.namespace
        ? this.clusters.get(query as NamespaceRef)
        : placementOf(
            this.clusters,
            await requireEntity(caller, entityRef),
            query.namespace,
          );
    const access = await caller.access(namespace.rules, entityRef);
    const place = {
      cluster: namespace.cluster,
      namespace: namespace.name,
      access,
    };
    return access.write.allowed
      ? {
          ...place,
          registries: namespace.rules.registries,
          choices: this.choicesIn(namespace, entityRef),
        }
      : { ...place, registries: [], choices: {} };
  }

  /** Never a Secret. */
  async getObject(
    caller: Caller,
    { kind, name, ...place }: BuildRef,
  ): Promise<object> {
    const namespace = this.clusters.get(place);
    await caller.require('write', namespace.rules, undefined);
    const supporting = supportingKind(kind);
    if (!supporting && kind !== 'ConfigMap')
      throw new InputError(`A ${kind} cannot be read here.`);
    const type = supporting ? slipwayType(supporting) : resourceTypes.configMap;
    const object = await namespace.client.get<DataObject & SupportObject>(
      type,
      namespace.key(name),
    );
    if (!object || !isEditable(kind, object, entityOf(object))) {
      throw new NotFoundError(
        `Slipway has created no ${kind} ${name} in ${namespace.name}.`,
      );
    }
    await caller.require('write', namespace.rules, entityOf(object));
    const { apiVersion, spec, data, binaryData } = object;
    return { apiVersion, kind, metadata: { name }, spec, data, binaryData };
  }

  private choicesIn(
    namespace: BuildNamespace,
    entityRef?: string,
  ): Placement['choices'] {
    const offer = (
      kind: string,
      objects: Array<KubeObject & Partial<DataSummary>>,
    ): Choice[] =>
      objects
        .map(object => ({
          name: object.metadata.name,
          keys: object.digests && Object.keys(object.digests),
          editable:
            object.metadata.namespace === namespace.name &&
            isEditable(kind, object, entityRef),
        }))
        .filter(
          ({ name }, index, all) =>
            all.findIndex(one => one.name === name) === index,
        )
        .sort((a, b) => a.name.localeCompare(b.name, 'en-US'));
    const secrets = (use: string): Choice[] =>
      offer(
        'Secret',
        namespace.data.Secret.list().filter(
          ({ metadata }) => metadata.labels?.[SECRET_LABEL] === use,
        ),
      );
    const { builders } = this.clusters.all.find(
      ({ name }) => name === namespace.cluster,
    )!;
    return {
      Secret: secrets('build'),
      SigningSecret: secrets('sign'),
      ConfigMap: offer('ConfigMap', namespace.data.ConfigMap.list()),
      ServiceAccount: namespace.rules.serviceAccounts.map(name => ({ name })),
      Builder: builders
        .list()
        .items.filter(({ ready }) => ready)
        .map(({ name }) => ({ name })),
      ...Object.fromEntries(
        supportingKinds.map(({ kind }) => [
          kind,
          offer(kind, namespace.supports.list(kind)),
        ]),
      ),
    };
  }
}
