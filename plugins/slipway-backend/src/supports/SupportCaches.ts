import {
  describeIssues,
  issuesOf,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  type SupportKind,
} from '@slipway/backstage-plugin-slipway-node';
import {
  WatchCache,
  type KubeClient,
  type Logger,
} from '@slipway/kube-runtime';
import type { Builders } from '../builders/Builders';
import { slipwayType } from '../cluster/resources';
import { WaitError } from '../planning/WaitError';
import {
  buildTemplateKind,
  supportingKind,
  supportingKinds,
  type SupportObject,
} from './supportingKinds';

/** What a cluster's namespaces have in common. */
export interface SharedSupports {
  templates: WatchCache<SupportObject>;
  builders: Pick<Builders, 'imageOf' | 'onChange' | 'isRead'>;
}

/** Undefined if there is no such object. */
export type FindSupport = (kind: SupportKind, name: string) => unknown;

/** A live copy of the supporting objects that a namespace's builds can name. */
export class SupportCaches {
  readonly own: Map<string, WatchCache<SupportObject>>;

  constructor(
    scope: { client: KubeClient; logger: Logger; namespace: string },
    private readonly shared: SharedSupports,
  ) {
    this.own = new Map(
      supportingKinds.map(one => [
        one.kind,
        new WatchCache<SupportObject>({ ...scope, type: slipwayType(one) }),
      ]),
    );
  }

  /** Each has been listed, or has failed to be. */
  get isRead(): boolean {
    const { builders } = this.shared;
    return (
      builders.isRead &&
      this.caches.every(({ synced, error }) => synced || error)
    );
  }

  /** Returns the functions that unsubscribe. */
  onChange(handler: () => void): Array<() => void> {
    return [
      ...this.caches.flatMap(cache => [
        cache.onChange(handler),
        cache.onStateChange(handler),
      ]),
      ...this.shared.builders.onChange(handler),
    ];
  }

  /** The namespace's own, then the shared ones. */
  list(kind: string): SupportObject[] {
    const shared =
      kind === buildTemplateKind.kind ? this.shared.templates.list() : [];
    return [...(this.own.get(kind)?.list() ?? []), ...shared];
  }

  readonly find: FindSupport = (kind, name) => {
    if (kind === 'Builder') {
      const image = this.shared.builders.imageOf(name);
      return image && { image };
    }
    const { synced, error } = this.own.get(kind)!;
    if (!synced) {
      throw new WaitError(
        `WaitingFor${kind}`,
        `Waiting to read the ${kind} ${name}: ${error?.message ?? 'it has not been listed yet'}`,
      );
    }
    const object = this.list(kind).find(
      ({ metadata }) => metadata.name === name,
    );
    if (!object) return undefined;
    const { data, error: invalid } = supportingKind(kind)!.specSchema.safeParse(
      object.spec ?? {},
    );
    if (data) return data;
    throw new BuildError({
      reason: `Invalid${kind}`,
      message: `The ${kind} ${name} in ${object.metadata.namespace} is invalid: ${describeIssues(issuesOf(invalid!, ['spec']))}`,
      hint: `Correct the ${kind}.`,
    });
  };

  private get caches(): WatchCache<SupportObject>[] {
    return [...this.own.values(), this.shared.templates];
  }
}
