import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** Finds the static busybox among the Debian tools; it moved to /usr in Debian 13. */
export function busyboxIn(debianTools: string): string {
  const merged = join(debianTools, 'usr/bin/busybox');
  return existsSync(merged) ? merged : join(debianTools, 'bin/busybox');
}
