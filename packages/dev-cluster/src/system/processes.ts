import { readFileSync } from 'node:fs';

/** Process ids are reused; with the start time, one names a single process. */
export type ProcessIdentity = { pid: number; startedAt: string };

/** Reads the start time from the text of `/proc/PID/stat`. A zombie has none. */
export function startTimeOf(stat: string): string | undefined {
  // The program's name, in brackets, may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? undefined : fields[19];
}

export function identify(pid: number): ProcessIdentity | undefined {
  try {
    const startedAt = startTimeOf(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return startedAt ? { pid, startedAt } : undefined;
  } catch {
    return undefined;
  }
}

export function isAlive(known: ProcessIdentity | undefined): boolean {
  return !!known && identify(known.pid)?.startedAt === known.startedAt;
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}
