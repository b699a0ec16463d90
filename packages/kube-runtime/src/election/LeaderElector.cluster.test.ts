import {
  createNamespace,
  kubectl,
  testCluster,
  waitFor,
} from '@slipway/dev-cluster';
import { mockLogger } from '../__testUtils__/mockLogger';
import { createKubeClient } from '../client/createKubeClient';
import { resourceTypes } from '../resourceTypes';
import { whenAborted } from '../waiting';
import { LeaderElector } from './LeaderElector';

it('passes a real Lease through three candidates, one at a time', async () => {
  const client = createKubeClient({ kubeconfig: testCluster().kubeconfig });
  const key = { namespace: await createNamespace('election'), name: 'lock' };
  const readLease = async () =>
    (await client.get(resourceTypes.lease, key)).spec;
  const logger = mockLogger();
  const history: string[] = [];
  // Only a release can hand over a Lease this long within the test.
  const timings = {
    leaseDurationMs: 600_000,
    renewDeadlineMs: 300_000,
    retryPeriodMs: 50,
  };
  const candidates = ['a', 'b', 'c'].map(identity => {
    const elector = new LeaderElector({
      client,
      ...key,
      identity,
      logger,
      timings,
    });
    const stop = new AbortController();
    const running = elector.run(stop.signal, async leading => {
      history.push('start');
      await whenAborted(leading);
      history.push('end');
    });
    return { identity, elector, stop, running };
  });

  try {
    for (let term = 0; term < 3; term++) {
      const leader = await waitFor('a leader', () =>
        candidates.find(({ elector }) => elector.isLeader),
      );
      const { renewTime, ...spec } = await readLease();
      expect(spec).toMatchObject({
        holderIdentity: leader.identity,
        leaseTransitions: term,
      });
      await waitFor(
        'a renewal',
        async () => (await readLease()).renewTime !== renewTime,
      );
      leader.stop.abort();
      await leader.running;
    }
    expect(history).toEqual(['start', 'end', 'start', 'end', 'start', 'end']);
    expect(logger.warn).not.toHaveBeenCalled();
  } finally {
    for (const { stop } of candidates) stop.abort();
    await client.close();
    await kubectl(['delete', 'namespace', key.namespace, '--wait=false']);
  }
}, 120_000);
