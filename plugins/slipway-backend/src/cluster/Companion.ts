import {
  EventRecorder,
  type KubeClient,
  type Logger,
} from '@slipway/kube-runtime';
import { Builders } from '../builders/Builders';
import { BuildNamespace } from './BuildNamespace';
import type { Right } from '../health/requiredRights';

export interface CompanionContext {
  client: KubeClient;
  logger: Logger;
  events: EventRecorder;
  namespaces: BuildNamespace[];
  builders: Builders;
}

/** Further work for a cluster's leader, of which the core knows nothing. */
export interface Companion {
  /** For the health check. */
  rightsFor(
    namespaces: string[],
  ): Array<{ namespace: string; rights: Right[] }>;
  /** Works until aborted. */
  lead(context: CompanionContext, signal: AbortSignal): Promise<void>;
}
