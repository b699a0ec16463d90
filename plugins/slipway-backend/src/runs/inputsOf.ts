import type { BuildRunStatus } from '@slipway/backstage-plugin-slipway-common';
import { hashOf } from '../names';

const MAX_ENTRIES = 300;
const MAX_VALUE_LENGTH = 120;

function hashed(value: unknown): string {
  return `#${hashOf(value).slice(0, 8)}`;
}

function flatten(value: unknown, path: string): Array<[string, string]> {
  if (typeof value !== 'object' || !value) {
    const text = String(value);
    return value === undefined
      ? []
      : [
          [
            path,
            text.length > MAX_VALUE_LENGTH || text.includes('\n')
              ? hashed(text)
              : text,
          ],
        ];
  }
  if (Object.keys(value).length === 0) return [[path, JSON.stringify(value)]];
  // By name where there is one, so that an insertion does not show as a change to all that follows.
  const entries = Array.isArray(value)
    ? value.flatMap((item, index) =>
        flatten(item, `${path}[${item?.name ?? index}]`),
      )
    : Object.entries(value).flatMap(([key, item]) =>
        flatten(item, `${path}.${key}`),
      );
  return entries.length > MAX_ENTRIES ? [[path, hashed(value)]] : entries;
}

/** A started run's spec and inputs as short texts by path, small enough to keep for every run. */
export function inputsOf({
  build,
  inputs = [],
}: BuildRunStatus): Record<string, string> | undefined {
  return (
    build &&
    Object.fromEntries([
      ...flatten(build.spec, 'spec'),
      ...Object.entries(build.supports ?? {}).flatMap(([kind, spec]) =>
        flatten(spec, kind),
      ),
      ...inputs.map(({ kind, name, digest }) => [
        `${kind} ${name}`,
        hashed(digest ?? ''),
      ]),
    ])
  );
}
