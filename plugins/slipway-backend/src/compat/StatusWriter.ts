import {
  WatchCache,
  type KubeClient,
  type ResourceType,
} from '@slipway/kube-runtime';
import { isSameJson } from '../isSameJson';
import type { ServedObject } from './resources';
import type { Tree } from './Source';
import { hashOf } from '../names';

/** Writes another system's status. Its CRD may drop some fields, which must not make this write for ever. */
export class StatusWriter {
  private readonly written = new Map<string, string>();

  constructor(
    private readonly client: KubeClient,
    private readonly type: ResourceType,
    private readonly cache: WatchCache<ServedObject>,
  ) {
    cache.onChange(
      ({ before, after }) =>
        after || this.written.delete(before!.metadata.uid!),
    );
  }

  /** Fields that `wanted` does not name stay as they are. */
  async write(object: ServedObject, wanted: Tree): Promise<void> {
    const uid = object.metadata.uid!;
    const status = { ...object.status, ...wanted };
    // When a condition changed is not known where the CRD drops it.
    const stateOf = (stored?: Tree): string =>
      hashOf([
        stored,
        JSON.stringify(wanted, (key, value) =>
          key === 'lastTransitionTime' ? undefined : value,
        ),
      ]);
    if (
      isSameJson(status, object.status) ||
      this.written.get(uid) === stateOf(object.status)
    )
      return;
    const result = await this.client.updateStatus(this.type, {
      ...object,
      status,
    });
    this.written.set(uid, stateOf(result.status));
    this.cache.remember(result);
  }
}
