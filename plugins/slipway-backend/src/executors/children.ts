import {
  isAlreadyExists,
  type KubeObject,
  type ResourceType,
  type WatchCache,
} from '@slipway/kube-runtime';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import type { ChildRef } from './Executor';

/** Creates the object, or returns the one that has its name. */
export async function createOrGet<T extends KubeObject>(
  { client }: BuildNamespace,
  type: ResourceType,
  object: T,
): Promise<T> {
  try {
    return await client.create(type, object);
  } catch (error) {
    const existing =
      isAlreadyExists(error) && (await client.get<T>(type, object.metadata));
    if (existing) return existing;
    throw error;
  }
}

/** Only the API server can say that a child is gone: the cache may be behind. */
export async function findChild<T extends KubeObject>(
  namespace: BuildNamespace,
  cache: WatchCache<T>,
  type: ResourceType,
  { name, uid }: ChildRef,
): Promise<T | undefined> {
  const cached = cache.get(namespace.key(name));
  if (cached?.metadata.uid === uid) return cached;
  const live = await namespace.client.get<T>(type, namespace.key(name));
  if (live?.metadata.uid !== uid) return undefined;
  cache.remember(live);
  return live;
}
