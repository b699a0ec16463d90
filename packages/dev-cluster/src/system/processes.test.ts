import { identify, isAlive, startTimeOf } from './processes.ts';

describe('process identity', () => {
  const stat = (state: string) =>
    `7 (a) b (c) ${state} 1 7 7 0 -1 4194560 1 2 3 4 5 6 7 8 20 0 1 0 4242 99`;

  it('reads the start time whatever the name, and none from a zombie', () => {
    expect(startTimeOf(stat('S'))).toBe('4242');
    expect(startTimeOf(stat('Z'))).toBeUndefined();
  });

  it('does not mistake a later process with the same id for the known one', () => {
    expect(isAlive(identify(process.pid))).toBe(true);
    expect(isAlive({ pid: process.pid, startedAt: '0' })).toBe(false);
  });
});
