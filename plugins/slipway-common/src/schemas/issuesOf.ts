import type { z } from 'zod';
import type { FieldIssue } from './parameters';

function formatPath(segments: PropertyKey[]): string {
  return segments
    .map(segment =>
      typeof segment === 'number' ? `[${segment}]` : `.${String(segment)}`,
    )
    .join('')
    .replace(/^\./, '');
}

/** One issue for each wrong field, with paths such as `spec.steps[0].name`. */
export function issuesOf(error: z.ZodError, root: string[] = []): FieldIssue[] {
  return error.issues.flatMap(issue => {
    const path = [...root, ...issue.path];
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map(key => ({
        path: formatPath([...path, key]),
        message: 'is not a known field',
      }));
    }
    const missing =
      issue.code === 'invalid_type' &&
      issue.message.endsWith('received undefined');
    return [
      {
        path: formatPath(path),
        message: missing ? 'is required' : issue.message,
      },
    ];
  });
}
