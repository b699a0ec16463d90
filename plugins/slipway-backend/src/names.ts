import { createHash } from 'node:crypto';

const MAX_LABEL_LENGTH = 63;

function sortKeys(_: string, value: unknown): unknown {
  if (!value || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)),
  );
}

/** A hash of JSON data that does not depend on the order of its keys. */
export function hashOf(value: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify(value, sortKeys))
    .digest('hex');
}

/** A name of at most 63 characters that starts with `stem`, and is the same for the same `identity`. */
export function nameFor(stem: string, identity: unknown): string {
  const suffix = hashOf(identity).slice(0, 10);
  const start = stem
    .replaceAll('.', '-')
    .slice(0, MAX_LABEL_LENGTH - suffix.length - 1)
    .replace(/-+$/, '');
  return `${start}-${suffix}`;
}

/** An object's name, shortened if it would not fit a label. */
export function labelFor(name: string): string {
  return name.length > MAX_LABEL_LENGTH ? nameFor(name, name) : name;
}
