import { BuildError } from './BuildError';
import { expandVariables } from './expandVariables';

export interface ImageReference {
  /** With its port. `docker.io` if the reference names none. */
  host: string;
  repository: string;
  tag?: string;
  digest?: string;
}

const HOST = /^(\[[0-9a-f:]+\]|[a-z0-9]([a-z0-9.-]*[a-z0-9])?)(:\d{1,5})?$/;
const PATH_SEGMENT = /^[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const DIGEST = /^sha256:[0-9a-f]{64}$/;

function splitOnce(text: string, at: number): [string, string | undefined] {
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + 1)];
}

function invalid(reference: string, why: string): BuildError {
  return new BuildError({
    reason: 'InvalidImageName',
    message: `"${reference}" is not a valid image reference: ${why}.`,
    hint: 'Write it as host/path:tag or host/path@sha256:digest.',
  });
}

/** Reads a reference as container tools do. Throws a `BuildError` that says what is wrong. */
export function parseImageReference(reference: string): ImageReference {
  const [tagged, digest] = splitOnce(reference, reference.indexOf('@'));
  const colon = tagged.lastIndexOf(':');
  const [name, tag] = splitOnce(
    tagged,
    colon > tagged.lastIndexOf('/') ? colon : -1,
  );
  const [first, ...rest] = name.split('/');
  const hasHost = rest.length > 0 && /[.:]|^localhost$/.test(first);
  const host = hasHost ? first.toLocaleLowerCase('en-US') : 'docker.io';
  const segments = hasHost ? rest : [first, ...rest];

  if (!HOST.test(host)) {
    throw invalid(reference, `"${first}" is not a host`);
  }
  if (name.length > 255 || !segments.every(part => PATH_SEGMENT.test(part))) {
    throw invalid(
      reference,
      'its path must be up to 255 lower-case letters, digits and separators',
    );
  }
  if (tag !== undefined && !TAG.test(tag)) {
    throw invalid(
      reference,
      'its tag must be 1 to 128 letters, digits, "_", "." and "-"',
    );
  }
  if (digest !== undefined && !DIGEST.test(digest)) {
    throw invalid(reference, 'its digest must be sha256: and 64 hex digits');
  }
  if (host === 'docker.io' && segments.length === 1) {
    segments.unshift('library');
  }
  return { host, repository: segments.join('/'), tag, digest };
}

/** Expands the variables in an image reference, and checks what comes out. */
export function expandImage(
  template: string,
  variables: Record<string, string>,
): string {
  const reference = expandVariables(template, variables);
  parseImageReference(reference);
  return reference;
}

/** Whether an image lies under a prefix such as `host/team`, by whole path segments. */
export function isImageUnder(reference: string, prefix: string): boolean {
  const { host, repository } = parseImageReference(reference);
  return `${host}/${repository}/`.startsWith(`${prefix.replace(/\/+$/, '')}/`);
}
