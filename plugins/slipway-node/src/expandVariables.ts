import { BuildError } from './BuildError';

const VARIABLE = /\$(?:(\w+)|\{(\w+)(?::-([^}]*))?\})/g;

/**
 * Expands `$NAME`, `${NAME}` and `${NAME:-fallback}`, in one pass. An unknown
 * name is an error, so that a typing mistake cannot publish under a wrong tag.
 */
export function expandVariables(
  template: string,
  variables: Record<string, string>,
): string {
  return template.replace(
    VARIABLE,
    (_, bare?: string, braced?: string, fallback?: string) => {
      const name = bare ?? braced ?? '';
      const value = Object.hasOwn(variables, name)
        ? variables[name]
        : undefined;
      const result = value || (fallback ?? value);
      if (result === undefined) {
        throw new BuildError({
          reason: 'UnknownVariable',
          message: `"${template}" uses the unknown variable ${name}.`,
          hint: `Use one of ${Object.keys(variables).sort().join(', ')}.`,
        });
      }
      return result;
    },
  );
}
