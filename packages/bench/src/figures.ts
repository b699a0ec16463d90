export interface Figure {
  measure: string;
  result: string;
  /** Not set for a figure that is only for comparison. */
  target?: { text: string; isMet: boolean };
}

export function percentile(values: number[], share: number): number {
  if (values.length === 0) throw new Error('Nothing was measured');
  return [...values].sort((a, b) => a - b)[
    Math.ceil(values.length * share) - 1
  ];
}

export function median(values: number[]): number {
  return (
    (percentile(values, 0.5) -
      percentile(
        values.map(value => -value),
        0.5,
      )) /
    2
  );
}

export function rounded(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

export function atMost(
  measure: string,
  value: number,
  limit: number,
  unit: string,
  detail?: string,
): Figure {
  return {
    measure,
    result: `${rounded(value)} ${unit}`.trim() + (detail ? ` (${detail})` : ''),
    target: {
      text: `≤ ${rounded(limit)} ${unit}`.trim(),
      isMet: value <= limit,
    },
  };
}

export function asRow({ measure, result, target }: Figure): string {
  return `| ${measure} | ${result} | ${target?.text ?? ''}${target?.isMet === false ? ', **missed**' : ''} |`;
}

export async function inTurn<T>(
  count: number,
  work: (index: number) => Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  for (let index = 0; index < count; index++) results.push(await work(index));
  return results;
}

export async function eightAtATime(
  count: number,
  work: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: 8 }, worker));
}
