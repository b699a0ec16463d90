import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { expect } from '@playwright/test';
import { kubectl } from '@slipway/dev-cluster';
import {
  downloadText,
  expectRunToSucceed,
  openBuilds,
  runState,
  startRun,
  stepButton,
  test,
} from './portal';

const HOSTS = 30;
const backendPid = () =>
  Number(readFileSync(`${process.env.DEMO_DIR}/backend.pid`, 'utf8'));

test('a run outlives the backend, and its log outlives the pod', async ({
  page,
}) => {
  await openBuilds(page, 'fleet-ops');
  const id = await startRun(page, { hosts: String(HOSTS) });
  const pods = [
    'pods',
    '--namespace=demo',
    `--selector=slipway.dev/run-id=${id}`,
  ];
  const podUids = () =>
    kubectl(['get', ...pods, '--output=jsonpath={.items[*].metadata.uid}']);
  await expect(page.getByRole('log')).toContainText('staging-3.yaml');
  await expect(runState(page)).toHaveText('Running');
  const pod = await podUids();

  // The demo starts another.
  const killed = backendPid();
  process.kill(killed, 'SIGKILL');
  await expect(page.getByText('Reconnecting…')).toBeVisible();
  await expectRunToSucceed(page);
  expect(backendPid()).not.toBe(killed);
  expect(await podUids()).toBe(pod);

  const wholeLog = async () =>
    stripVTControlCharacters(await downloadText(page, 'Download log'));
  const expected = [
    '--- run/list: Succeeded ---',
    `Listed ${HOSTS} hosts for staging`,
    '--- run/render: Succeeded ---',
    ...Array.from(
      { length: HOSTS },
      (_, index) => `Rendered configs/staging-${index + 1}.yaml`,
    ),
    '--- run/check: Succeeded ---',
    `${HOSTS} configs are ready\n`,
  ].join('\n');
  await expect.poll(wholeLog).toBe(expected);

  await kubectl(['delete', ...pods]);
  expect(await podUids()).toBe('');
  await page.reload();
  await stepButton(page, 'run', 'render').click();
  await expect(page.getByRole('log')).toContainText(`staging-${HOSTS}.yaml`);
  expect(await wholeLog()).toBe(expected);
});
