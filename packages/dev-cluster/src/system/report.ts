/** Tells the user what is going on. Standard output is kept for results. */
export function report(message: string): void {
  process.stderr.write(`${message}\n`);
}

export function messageOf(error: unknown): string {
  return (error as Error | undefined)?.message ?? String(error);
}
