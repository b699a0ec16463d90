import {
  BuildError,
  FINGERPRINT_LABEL,
  type ImageLookup,
} from '@slipway/backstage-plugin-slipway-node';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import { readDockerConfig } from '../planning/readDockerConfig';
import {
  dockerConfigReference,
  resolveReferences,
} from '../planning/references';
import { WaitError } from '../planning/WaitError';
import type { Registries } from '../registry/Registries';
import type { RegistryError } from '../registry/RegistryConnection';

export const IMAGE_MISSING = 'ImageMissing';

/** The digest of the image, if the registry has it for these inputs. */
export async function findExistingImage(
  {
    namespace,
    registries,
  }: { namespace: BuildNamespace; registries: Registries },
  { reference, secret, prebuilt }: ImageLookup,
  fingerprint: string,
): Promise<string | undefined> {
  await resolveReferences(
    secret ? [dockerConfigReference(secret)] : [],
    (kind, name) => namespace.findData(kind, name),
  );
  const dockerConfig = await readDockerConfig(namespace, secret);
  let whyNot = 'the registry does not have it';
  try {
    const found = await registries.findImage(reference, { dockerConfig });
    if (
      found &&
      (prebuilt || found.labels[FINGERPRINT_LABEL] === fingerprint)
    ) {
      return found.digest;
    }
  } catch (error) {
    const { kind, message } = error as RegistryError;
    // Building on a guess would overwrite a good image each time the registry blinks.
    if (kind !== 'Refused') {
      throw new WaitError(
        'WaitingForRegistry',
        `Waiting to look up ${reference}: ${message}`,
      );
    }
    whyNot = message;
  }
  if (!prebuilt) return undefined;
  throw new BuildError({
    reason: IMAGE_MISSING,
    message: `Nothing builds ${reference}, and it cannot be found: ${whyNot}.`,
    hint: 'Push that image, or add build to its mapping.',
  });
}
