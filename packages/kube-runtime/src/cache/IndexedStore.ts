export type Indexes<T> = Record<string, (object: T) => string[]>;

interface Entry<T> {
  object: T;
  /** Each is an index's name and one of the object's values in it. */
  terms: string[];
}

/** A map that can also be searched by the values that index functions give. */
export class IndexedStore<T> {
  private readonly entries = new Map<string, Entry<T>>();
  private readonly entriesByTerm = new Map<string, Set<Entry<T>>>();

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
    return [...this.entriesWith(index, value)].map(entry => entry.object);
  }

  countByIndex(index: string, value: string): number {
    return this.entriesWith(index, value).size;
  }

  /** Changes nothing if an index function throws. */
  set(key: string, object: T): void {
    const terms = Object.entries(this.indexes).flatMap(([index, valuesOf]) =>
      valuesOf(object).map(value => termOf(index, value)),
    );
    this.unindex(key);
    const entry = { object, terms };
    this.entries.set(key, entry);
    for (const term of terms) {
      this.entriesByTerm.set(
        term,
        (this.entriesByTerm.get(term) ?? new Set<Entry<T>>()).add(entry),
      );
    }
  }

  delete(key: string): void {
    this.unindex(key);
    this.entries.delete(key);
  }

  private entriesWith(index: string, value: string): Set<Entry<T>> {
    if (!Object.hasOwn(this.indexes, index))
      throw new Error(`There is no index "${index}"`);
    return this.entriesByTerm.get(termOf(index, value)) ?? new Set();
  }

  private unindex(key: string): void {
    const entry = this.entries.get(key);
    if (!entry) return;
    for (const term of entry.terms) {
      const entries = this.entriesByTerm.get(term);
      entries?.delete(entry);
      if (entries?.size === 0) this.entriesByTerm.delete(term);
    }
  }
}

function termOf(index: string, value: string): string {
  return `${index}\0${value}`;
}
