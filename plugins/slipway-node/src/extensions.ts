import { createExtensionPoint } from '@backstage/backend-plugin-api';
import type { BuildSpec } from '@slipway/backstage-plugin-slipway-common';
import type { BuildKind } from './BuildKind';

export interface BuildKindsExtensionPoint {
  addKind<Spec extends BuildSpec>(kind: BuildKind<Spec>): void;
}

/** Lets a backend module add a kind of build. The cluster needs its CRD and rights too. */
export const buildKindsExtensionPoint =
  createExtensionPoint<BuildKindsExtensionPoint>({ id: 'slipway.buildKinds' });
