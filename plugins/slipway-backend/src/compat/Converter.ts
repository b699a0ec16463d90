import { API_VERSION } from '@slipway/backstage-plugin-slipway-common';
import { Source, type Tree } from './Source';

/** A manifest without its metadata. */
export interface Converted extends Tree {
  kind: string;
  /** Default: the source's. */
  name?: string;
}

/** The rest of the file that an object came in. */
export interface Neighbours {
  /** Undefined if the file has no such Secret. */
  secret(name: unknown): Record<string, string> | undefined;
  /** The spec of another object. */
  spec(kind: string, name: unknown): Tree | undefined;
}

export type Converter = (source: Source, neighbours: Neighbours) => Converted[];

export const NO_NEIGHBOURS: Neighbours = {
  secret: () => undefined,
  spec: () => undefined,
};

export function slipwayManifest(kind: string, spec: Tree): Converted {
  return { apiVersion: API_VERSION, kind, spec };
}

export function secretManifest(
  name: string,
  stringData: Record<string, string>,
): Converted {
  return { apiVersion: 'v1', kind: 'Secret', name, stringData };
}
