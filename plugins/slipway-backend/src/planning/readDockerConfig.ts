import type { BuildNamespace } from '../cluster/BuildNamespace';

/** The text of a Docker config Secret. Empty if there is none. */
export async function readDockerConfig(
  namespace: BuildNamespace,
  name: string | undefined,
): Promise<string> {
  const secret = name ? await namespace.readData('Secret', name) : undefined;
  const encoded = secret?.data?.['.dockerconfigjson'] ?? '';
  return Buffer.from(encoded, 'base64').toString();
}
