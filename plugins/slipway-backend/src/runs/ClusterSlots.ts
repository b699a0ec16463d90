import { BuildNamespace } from '../cluster/BuildNamespace';

/** One namespace's part in its cluster's limit. */
export interface Contender {
  /** Running, or about to. */
  readonly busy: number;
  /** How many more its own limit would let start now. */
  readonly wanted: number;
  /** When the first in its line was created. */
  readonly waitingSince: string;
  wake(): void;
}

/** Shares a cluster's limit: each free slot goes to the namespace with the fewest runs. */
export class ClusterSlots {
  private readonly contenders = new Map<BuildNamespace, Contender>();

  constructor(
    private readonly namespaces: BuildNamespace[],
    readonly limit?: number,
  ) {}

  /** Every namespace's runs have been listed, or have failed to be. */
  get isCounted(): boolean {
    return (
      !this.limit ||
      this.namespaces.every(({ runs }) => runs.synced || runs.error)
    );
  }

  join(namespace: BuildNamespace, contender: Contender): void {
    this.contenders.set(namespace, contender);
  }

  /** How many of a namespace's waiting runs may start now. */
  grantedTo(contender: Contender): number {
    if (!this.limit) return contender.wanted;
    const busyIn = (namespace: BuildNamespace): number =>
      this.contenders.get(namespace)?.busy ??
      namespace.runs.countByIndex('state', 'Running');
    const claims = [...this.contenders.values()].flatMap(owner => {
      const { busy, wanted, waitingSince } = owner;
      return Array.from({ length: wanted }, (_, nth) => ({
        owner,
        waitingSince,
        load: busy + nth,
      }));
    });
    const free =
      this.limit -
      this.namespaces.reduce((sum, namespace) => sum + busyIn(namespace), 0);
    return claims
      .sort(
        (a, b) =>
          a.load - b.load || a.waitingSince.localeCompare(b.waitingSince),
      )
      .slice(0, Math.max(free, 0))
      .filter(({ owner }) => owner === contender).length;
  }

  wakeOthers(contender: Contender): void {
    if (!this.limit) return;
    for (const other of this.contenders.values())
      if (other !== contender) other.wake();
  }
}
