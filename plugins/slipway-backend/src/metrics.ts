import { metrics } from '@opentelemetry/api';

const BUCKETS = [0.01, 0.05, 0.25, 1, 5, 15, 60, 180, 600, 1800, 3600];

export type Metrics = ReturnType<typeof createMetrics>;

/** Nothing is exported until the portal sets up an OpenTelemetry SDK. */
export function createMetrics() {
  const meter = metrics.getMeter('slipway');
  const seconds = (name: string, description: string) =>
    meter.createHistogram(name, {
      description,
      unit: 's',
      advice: { explicitBucketBoundaries: BUCKETS },
    });
  return {
    activeRuns: meter.createObservableGauge('slipway.runs.active', {
      description: 'Queued and running runs, as the leader sees them',
    }),
    finishedRuns: meter.createCounter('slipway.runs.finished', {
      description: 'Runs that have ended',
    }),
    runDuration: seconds(
      'slipway.runs.duration',
      "From a run's start to its end",
    ),
    queueWait: seconds(
      'slipway.queue.wait',
      "From a run's creation to its start",
    ),
    reconcileDuration: seconds(
      'slipway.reconcile.duration',
      'One pass over a build or a run',
    ),
    logLag: seconds(
      'slipway.logs.lag',
      'From a line being printed to its being stored',
    ),
  };
}

export async function timePass<T>(
  { reconcileDuration }: Metrics,
  reconciler: string,
  pass: () => Promise<T>,
): Promise<T> {
  const startedAt = performance.now();
  let outcome = 'error';
  try {
    const result = await pass();
    outcome = 'ok';
    return result;
  } finally {
    reconcileDuration.record((performance.now() - startedAt) / 1000, {
      reconciler,
      outcome,
    });
  }
}
