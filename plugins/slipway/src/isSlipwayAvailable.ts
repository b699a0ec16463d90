import type { Entity } from '@backstage/catalog-model';
import { NAMESPACE_ANNOTATION } from '@slipway/backstage-plugin-slipway-common';

/** Whether an entity gets the Builds tab: every component, and any entity that names a namespace. */
export function isSlipwayAvailable({ kind, metadata }: Entity): boolean {
  return (
    kind.toLocaleLowerCase('en-US') === 'component' ||
    Boolean(metadata.annotations?.[NAMESPACE_ANNOTATION])
  );
}
