import { metrics } from '@opentelemetry/api';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { waitFor } from '@slipway/dev-cluster';
import { ApiProxy } from '../__testUtils__/ApiProxy';
import { pipeline } from '../__testUtils__/manifests';
import { TestPortal } from '../__testUtils__/TestPortal';

class Reader extends MetricReader {
  protected async onShutdown() {}
  protected async onForceFlush() {}
}
const reader = new Reader();
metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));

const proxy = new ApiProxy();
const portal = TestPortal.forSuite(() => ({ proxy }));

async function passesOverBuilds() {
  const { resourceMetrics } = await reader.collect();
  return resourceMetrics.scopeMetrics
    .flatMap(scope => scope.metrics)
    .filter(
      ({ descriptor }) => descriptor.name === 'slipway.reconcile.duration',
    )
    .flatMap(({ dataPoints }) => dataPoints as any[])
    .filter(({ attributes }) => attributes.reconciler === 'builds')
    .reduce((sum, { value }) => sum + value.count, 0);
}

it('writes nothing for builds that have not changed, even after a restart', async () => {
  const names = Array.from({ length: 10 }, (_, n) => `idle-${n}`);
  await portal.apply(
    ...names.map(name =>
      pipeline(name, { only: 'true' }, { runPolicy: 'Manual' }),
    ),
  );
  for (const name of names)
    await portal.statusWhen(`pipeline/${name}`, 'NotRun');
  await portal.stop();
  const passes = await passesOverBuilds();
  expect(proxy.writes.splice(0).length).toBeGreaterThanOrEqual(names.length);

  await portal.start();
  await waitFor(
    'a pass over each build',
    async () => (await passesOverBuilds()) >= passes + names.length,
  );
  expect(proxy.writes).toEqual([]);
});

it('serves 50 viewers of a step from the one stream that it has', async () => {
  let requests = 0;
  proxy.beforeRequest = async (_, url) => {
    if (url.includes('/log?')) requests++;
  };
  await portal.apply(
    pipeline('watched', {
      tick: 'n=0; while sleep 0.2; do echo $((n+=1)); done',
    }),
  );
  const { id } = await portal.runOf('watched');
  const seen = await portal.logOf(id, 'run/tick', '1');
  const before = requests;
  expect(before).toBeGreaterThan(0);

  const unprinted = `${seen.length + 10}`;
  const logs = await Promise.all(
    Array.from({ length: 50 }, () => portal.logOf(id, 'run/tick', unprinted)),
  );
  for (const log of logs) expect(log).toContain(unprinted);
  expect(requests).toBe(before);
  await portal.api.cancelRun(id);
  await portal.finished({ id });
});
