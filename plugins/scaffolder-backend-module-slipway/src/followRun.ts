import {
  isFinished,
  type LogPage,
  type Run,
  type SlipwayClient,
} from '@slipway/backstage-plugin-slipway-common';
import { setTimeout } from 'node:timers/promises';
import { rethrowCause, type TaskContext } from './Portal';

const POLL_MS = 1000;
const LOG_WAIT_SECONDS = 2;
// Each line is a row in the scaffolder's database.
const MAX_COPIED_LINES = 2000;
const MAX_LINE_LENGTH = 2000;
const OUTAGE_MS = 10 * 60_000;

/** Goes on through a restart of Slipway, but not through a refusal. */
async function patiently<T>(
  call: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  for (const deadline = Date.now() + OUTAGE_MS; ;) {
    signal?.throwIfAborted();
    try {
      return await call();
    } catch (error) {
      const { statusCode = 500 } = error as { statusCode?: number };
      if ((statusCode < 500 && statusCode !== 429) || Date.now() > deadline)
        rethrowCause(error as Error);
      await setTimeout(POLL_MS, undefined, { signal });
    }
  }
}

/** Copies a run's logs into the task, and gives the run once it has ended. */
export async function followRun(
  api: SlipwayClient,
  runId: string,
  { logger, signal }: TaskContext,
): Promise<Run> {
  const copied = new Set<string>();
  let room = MAX_COPIED_LINES;
  let lastWait: string | undefined;

  async function copyLog(phase: string, step: string): Promise<void> {
    let page: LogPage | undefined;
    const next = (): Promise<LogPage> =>
      api.readLog({
        runId,
        phase,
        step,
        cursor: page?.cursor,
        wait: LOG_WAIT_SECONDS,
        signal,
      });
    while (room > 0 && !page?.complete) {
      page = await patiently(next, signal);
      for (const { text } of page.lines.slice(0, room))
        logger.info(text.slice(0, MAX_LINE_LENGTH));
      room -= page.lines.length;
      if (room <= 0) logger.warn("The rest of the log is on the run's page.");
    }
  }

  for (;;) {
    const run = await patiently(() => api.getRun(runId), signal);
    if (run.waiting && run.waiting.message !== lastWait)
      logger.info(run.waiting.message);
    lastWait = run.waiting?.message;
    for (const phase of run.phases) {
      for (const step of phase.steps.filter(
        ({ startedAt, message }) => startedAt ?? message,
      )) {
        const id = `${phase.name}/${step.name}`;
        if (copied.has(id)) continue;
        copied.add(id);
        logger.info(`--- ${id} ---`);
        await copyLog(phase.name, step.name);
      }
    }
    if (isFinished(run.state)) return run;
    await setTimeout(POLL_MS, undefined, { signal });
  }
}
