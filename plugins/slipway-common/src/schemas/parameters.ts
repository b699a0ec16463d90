import { z } from 'zod';
import { LIST_KEYED_BY_NAME, uniqueNames } from './fields';

const MAX_PARAMETERS = 50;

export const parameterValueSchema = z.string().max(4096);

/** The variable under which steps and image references see a parameter. */
export function parameterVariable(name: string): string {
  return `PARAM_${name.toLocaleUpperCase('en-US').replaceAll('-', '_')}`;
}

const parameterSchema = z
  .strictObject({
    name: z
      .string()
      .max(63)
      .regex(
        /^[A-Za-z][-A-Za-z0-9_]*$/,
        'must start with a letter and hold only letters, digits, "-" and "_"',
      )
      .describe('Steps see it as `PARAM_<NAME>`: upper case, `-` as `_`.'),
    description: z.string().max(1024).optional().describe('Shown in the form.'),
    default: parameterValueSchema
      .optional()
      .describe('Without a default, every run must give a value.'),
    enum: z
      .array(parameterValueSchema)
      .min(1)
      .max(100)
      .optional()
      .describe('The only values allowed.'),
  })
  .refine(
    parameter =>
      parameter.default === undefined ||
      (parameter.enum?.includes(parameter.default) ?? true),
    { path: ['default'], error: 'must be one of the values in enum' },
  );

export type ParameterSpec = z.infer<typeof parameterSchema>;

export const parametersSchema = z
  .array(parameterSchema)
  .max(MAX_PARAMETERS)
  .superRefine(uniqueNames(parameterVariable))
  .meta(LIST_KEYED_BY_NAME);

/** A wrong field, with its path from the root of what was sent. */
export interface FieldIssue {
  path: string;
  /** In the text that was sent, where that is known. */
  line?: number;
  message: string;
}

/** Fills in defaults, and says which values are unknown, missing or not allowed. */
export function resolveParameters(
  declared: ParameterSpec[] = [],
  given: Record<string, string> = {},
): { values: Record<string, string>; issues: FieldIssue[] } {
  const names = declared.map(({ name }) => name);
  const values: Record<string, string> = {};
  const issues: FieldIssue[] = [];
  const report = (name: string, message: string): void => {
    issues.push({ path: `parameters.${name}`, message });
  };

  for (const name of Object.keys(given).filter(key => !names.includes(key))) {
    report(
      name,
      `is not a parameter of this build, which takes ${
        names.join(', ') || 'none'
      }`,
    );
  }
  for (const { name, default: fallback, enum: allowed } of declared) {
    const value = Object.hasOwn(given, name) ? given[name] : fallback;
    if (value === undefined) {
      report(name, 'needs a value, since it has no default');
    } else if (allowed && !allowed.includes(value)) {
      report(name, `must be one of ${allowed.join(', ')}`);
    } else if (value.includes('\0')) {
      report(name, 'must not hold a NUL character');
    } else {
      values[name] = value;
    }
  }
  return { values, issues };
}

export function describeIssues(issues: FieldIssue[]): string {
  return issues
    .map(
      ({ path, message, line }) =>
        (path ? `${path}: ${message}` : message) +
        (line ? ` (line ${line})` : ''),
    )
    .join('; ');
}
