import { isDeepStrictEqual } from 'node:util';

/** Whether storing `value` would give `stored`, which was read from JSON. */
export function isSameJson(value: object, stored: object = {}): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(value)), stored);
}
