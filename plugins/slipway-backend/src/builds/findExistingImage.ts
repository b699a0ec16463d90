import type { TargetStatus } from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  FINGERPRINT_LABEL,
  IMAGE_MISSING,
  PREBUILT,
  type ImageLookup,
} from '@slipway/backstage-plugin-slipway-node';
import { readDockerConfig } from '../planning/readDockerConfig';
import {
  dockerConfigReference,
  resolveReferences,
} from '../planning/references';
import { WaitError } from '../planning/WaitError';
import type { FoundImage } from '../registry/Registries';
import type { RegistryError } from '../registry/RegistryConnection';
import type { TargetContext } from './TargetContext';

type Existing = Pick<TargetStatus, 'reason' | 'message' | 'image' | 'digest'>;

function judge(
  { reference: image, prebuilt }: ImageLookup,
  found: FoundImage,
  fingerprint: string,
): Existing | undefined {
  const { digest, labels } = found;
  if (prebuilt)
    return {
      image,
      digest,
      reason: PREBUILT,
      message: `The registry has ${image}.`,
    };
  if (labels[FINGERPRINT_LABEL] === undefined) {
    const message = `Slipway did not make ${image}, and leaves it as it is. Start a run to replace it.`;
    return { image, digest, reason: PREBUILT, message };
  }
  return labels[FINGERPRINT_LABEL] === fingerprint
    ? {
        image,
        digest,
        reason: 'ImageExists',
        message: `The registry already has ${image}.`,
      }
    : undefined;
}

/** The image in the registry, if it makes an automatic run needless or unwelcome. */
export async function findExistingImage(
  { namespace, registries, findData }: TargetContext,
  lookup: ImageLookup,
  fingerprint: string,
): Promise<Existing | undefined> {
  const { reference, secret, prebuilt } = lookup;
  await resolveReferences(
    secret ? [dockerConfigReference(secret)] : [],
    findData,
  );
  const dockerConfig = await readDockerConfig(namespace, secret);
  let whyNot = 'the registry does not have it';
  try {
    const found = await registries.findImage(reference, { dockerConfig });
    if (found) return judge(lookup, found, fingerprint);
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
