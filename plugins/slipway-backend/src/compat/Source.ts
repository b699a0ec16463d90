import type { FieldIssue } from '@slipway/backstage-plugin-slipway-common';

export type Tree = Record<string, unknown>;

export function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function treeOf(value: unknown): Tree {
  return isTree(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function isEmpty(value: unknown): boolean {
  return typeof value === 'object'
    ? Object.values(value ?? {}).every(isEmpty)
    : value === undefined || value === '';
}

interface Place {
  parent: Tree;
  key: string;
  path: string;
}

/**
 * Another system's object, which is used up as it is converted. A field is taken, warned of or
 * refused, and whatever is left at the end is refused too, so that none can be lost in silence.
 */
export class Source {
  readonly warnings: string[] = [];
  readonly issues: FieldIssue[] = [];
  private readonly spec: Tree;

  constructor(
    readonly name: string,
    spec: unknown,
  ) {
    this.spec = treeOf(JSON.parse(JSON.stringify(spec ?? {})));
  }

  has(pattern: string): boolean {
    return this.find(pattern).some(({ parent, key }) => !isEmpty(parent[key]));
  }

  peek(path: string): unknown {
    const [place] = this.find(path);
    return place?.parent[place.key];
  }

  take(path: string): unknown {
    return this.takeAll(path)[0];
  }

  takeEverything(): Tree {
    const all = { ...this.spec };
    this.remove('*');
    return all;
  }

  /** In a pattern, `*` stands for any key or index. */
  takeAll(pattern: string): unknown[] {
    return this.remove(pattern).map(({ value }) => value ?? undefined);
  }

  /** The named fields below a prefix, such as `artifacts.`. */
  takeFields(prefix: string, names: string[]): Tree {
    return Object.fromEntries(
      names.map(name => [name, this.take(prefix + name)]),
    );
  }

  /** For fields that make no difference to what is built. */
  leaveOut(patterns: string[], why: string): void {
    const paths = patterns
      .flatMap(pattern => this.remove(pattern))
      .filter(({ value }) => !isEmpty(value))
      .map(({ path }) => path);
    if (paths.length > 0)
      this.warnings.push(`Left out ${paths.join(', ')}: ${why}.`);
  }

  warn(field: string, what: string): void {
    this.warnings.push(`spec.${field} ${what}.`);
  }

  refuse(patterns: string[], why: string): void {
    for (const { path, value } of patterns.flatMap(pattern =>
      this.remove(pattern),
    )) {
      if (!isEmpty(value))
        this.issues.push({ path, message: `cannot be imported: ${why}` });
    }
  }

  reject(field: string, message: string): void {
    this.issues.push({ path: `spec.${field}`, message });
  }

  refuseTheRest(): void {
    const leaves = (value: unknown, path: string): string[] =>
      isTree(value)
        ? Object.entries(value).flatMap(([key, item]) =>
            leaves(item, `${path}.${key}`),
          )
        : [path].filter(() => !isEmpty(value));
    for (const path of leaves(this.spec, 'spec')) {
      this.issues.push({
        path,
        message:
          'is not a field that Slipway knows here, and leaving it out might change what is built',
      });
    }
  }

  private remove(pattern: string): Array<{ path: string; value: unknown }> {
    return this.find(pattern).map(({ parent, key, path }) => {
      const value = parent[key];
      delete parent[key];
      return { path, value };
    });
  }

  private find(pattern: string): Place[] {
    let places: Place[] = [
      { parent: { spec: this.spec }, key: 'spec', path: 'spec' },
    ];
    for (const wanted of pattern.split('.')) {
      places = places.flatMap(({ parent: above, key: own, path }) => {
        const parent = above[own] as Tree;
        const keys =
          typeof parent === 'object' && parent
            ? Object.keys(parent).filter(
                key => wanted === '*' || key === wanted,
              )
            : [];
        return keys.map(key => ({
          parent,
          key,
          path: Array.isArray(parent) ? `${path}[${key}]` : `${path}.${key}`,
        }));
      });
    }
    return places;
  }
}
