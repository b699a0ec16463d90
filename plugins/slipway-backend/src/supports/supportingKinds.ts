import {
  buildTemplateSpecSchema,
  inventorySpecSchema,
  registrySpecSchema,
} from '@slipway/backstage-plugin-slipway-common';
import type { SupportKind } from '@slipway/backstage-plugin-slipway-node';
import type { KubeObject } from '@slipway/kube-runtime';
import type { z } from 'zod';

export interface SupportingKind {
  kind: Exclude<SupportKind, 'Builder'>;
  plural: string;
  description: string;
  specSchema: z.ZodType<Record<string, unknown>>;
}

export interface SupportObject extends KubeObject {
  spec?: unknown;
}

/** Those in the system namespace are for everyone. */
export const buildTemplateKind: SupportingKind = {
  kind: 'BuildTemplate',
  plural: 'buildtemplates',
  description:
    "Steps and a Dockerfile for SourceBuilds to share. Those in Slipway's system namespace are for every namespace.",
  specSchema: buildTemplateSpecSchema,
};

/** Kinds that builds name, and that do nothing by themselves. */
export const supportingKinds: SupportingKind[] = [
  buildTemplateKind,
  {
    kind: 'Inventory',
    plural: 'inventories',
    description: "The hosts, groups and variables for a Pipeline's playbook.",
    specSchema: inventorySpecSchema,
  },
  {
    kind: 'Registry',
    plural: 'registries',
    description: 'Where SourceBuilds push, and with which Secret.',
    specSchema: registrySpecSchema,
  },
];

export function supportingKind(
  name: string | undefined,
): SupportingKind | undefined {
  return supportingKinds.find(({ kind }) => kind === name);
}
