import type { Schema } from './FormContext';

export function entriesOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value && !Array.isArray(value)
    ? (value as Record<string, unknown>)
    : {};
}

/** A reference that needs only a name gets a picker, with no group around it. */
export function nameSchemaOf({
  properties = {},
  required,
}: Schema): Schema | undefined {
  return String(required) === 'name' && properties.name['x-slipway-names']
    ? properties.name
    : undefined;
}

export function isGroup(schema: Schema): boolean {
  return (
    schema.type === 'array' ||
    (schema.type === 'object' &&
      !nameSchemaOf(schema) &&
      !takesAnything(schema))
  );
}

export function takesAnything({
  type,
  anyOf,
  properties,
  additionalProperties: values,
}: Schema): boolean {
  return type
    ? type === 'object' &&
        !properties &&
        typeof values === 'object' &&
        takesAnything(values)
    : !anyOf;
}

export function emptyOf({ type }: Schema): unknown {
  return { object: {}, array: [] }[type ?? ''] ?? '';
}
