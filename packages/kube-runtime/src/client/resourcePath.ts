import { KubeError } from '../errors';
import type { ObjectKey } from '../objects';
import type { ResourceType } from '../resourceTypes';

export function apiPath({
  group,
  version,
}: Pick<ResourceType, 'group' | 'version'>): string {
  return group ? `/apis/${group}/${version}` : `/api/${version}`;
}

/** Without a namespace, the path covers all of them. */
export function collectionPath(type: ResourceType, namespace?: string): string {
  const root = apiPath(type);
  return type.namespaced && namespace !== undefined
    ? `${root}/namespaces/${segment('namespace', namespace)}/${type.plural}`
    : `${root}/${type.plural}`;
}

export function objectPath(
  type: ResourceType,
  { namespace = '', name }: ObjectKey,
): string {
  return `${collectionPath(type, namespace)}/${segment('name', name)}`;
}

/** An empty name would address the whole collection, and `..` another one. */
function segment(what: string, value: string): string {
  if (!value || value === '.' || value === '..' || /[/%]/.test(value)) {
    throw new KubeError({
      code: 400,
      reason: 'BadRequest',
      message: `"${value ?? ''}" is not a valid ${what}`,
    });
  }
  return encodeURIComponent(value);
}
