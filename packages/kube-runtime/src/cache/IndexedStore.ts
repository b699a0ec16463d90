export type Indexes<T> = Record<string, (object: T) => string[]>;

interface Entry<T> {
  object: T;
  /** Each is an index's name and one of the object's values in it. */
  terms: string[];
}

/** A map that can also be searched by the values that index functions give. */
export class IndexedStore<T> {
  private readonly entries = new Map<string, Entry<T>>();
  private readonly keysByTerm = new Map<string, Set<string>>();

  constructor(private readonly indexes: Indexes<T> = {}) {}

  get(key: string): T | undefined {
    return this.entries.get(key)?.object;
  }

  keys(): string[] {
    return [...this.entries.keys()];
  }

  list(): T[] {
    return Array.from(this.entries.values(), entry => entry.object);
  }

  byIndex(index: string, value: string): T[] {
    if (!Object.hasOwn(this.indexes, index))
      throw new Error(`There is no index "${index}"`);
    return Array.from(this.keysByTerm.get(termOf(index, value)) ?? [], key =>
      this.get(key)!,
    );
  }

  /** Changes nothing if an index function throws. */
  set(key: string, object: T): void {
    const terms = Object.entries(this.indexes).flatMap(([index, valuesOf]) =>
      valuesOf(object).map(value => termOf(index, value)),
    );
    this.unindex(key);
    this.entries.set(key, { object, terms });
    for (const term of terms) {
      this.keysByTerm.set(
        term,
        (this.keysByTerm.get(term) ?? new Set<string>()).add(key),
      );
    }
  }

  delete(key: string): void {
    this.unindex(key);
    this.entries.delete(key);
  }

  private unindex(key: string): void {
    for (const term of this.entries.get(key)?.terms ?? []) {
      const keys = this.keysByTerm.get(term);
      keys?.delete(key);
      if (keys?.size === 0) this.keysByTerm.delete(term);
    }
  }
}

function termOf(index: string, value: string): string {
  return `${index}\0${value}`;
}
