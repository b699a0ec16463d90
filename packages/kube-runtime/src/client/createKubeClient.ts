import { Connection } from './Connection';
import { HttpKubeClient } from './HttpKubeClient';
import type { KubeClient } from './KubeClient';
import { Transport } from './Transport';
import { type ClusterSource, kubeConfigLoader } from './kubeConfigLoader';

export interface KubeClientOptions {
  /** For a whole request with its retries, or for a stream to begin. Default: 30 s. */
  requestTimeoutMs?: number;
  /** How long a watch may be silent. Default: 90 s, as bookmarks come every minute. */
  idleTimeoutMs?: number;
}

/** Throws if the source is unusable. Connects only when the first request is made. */
export function createKubeClient(
  source: ClusterSource,
  { requestTimeoutMs = 30_000, idleTimeoutMs = 90_000 }: KubeClientOptions = {},
): KubeClient {
  const loadConfig = kubeConfigLoader(source);
  loadConfig();
  const transport = new Transport(new Connection(loadConfig), requestTimeoutMs);
  return new HttpKubeClient(transport, idleTimeoutMs);
}
