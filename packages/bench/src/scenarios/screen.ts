import { chromium, type Page } from '@playwright/test';
import { RUN_LABEL } from '@slipway/backstage-plugin-slipway-common';
import { run, testCluster } from '@slipway/dev-cluster';
import { atMost, percentile } from '../figures.ts';
import type { Bench, Scenario } from '../Scenario.ts';

const LINES = 100;
const STEPS = 20;

// Notes when each printed time, and each step's state, is first about to be painted.
const OBSERVE = `
  window.shown = {};
  new MutationObserver(() => requestAnimationFrame(() => {
    const lines = document.querySelector('[role=log]')?.textContent.match(/printed \\d{13}/g) ?? [];
    const states = [...document.querySelectorAll('nav [role=group] [role=button]')].map(step =>
      step.querySelector('p').textContent + ' ' + step.querySelector('[role=img]').getAttribute('aria-label'));
    for (const thing of [...lines, ...states]) shown[thing] ??= Date.now();
  })).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });`;

async function watchOnScreen(
  { namespace, backend }: Bench,
  page: Page,
): Promise<{ lines: number[]; states: number[] }> {
  const build = await namespace.createBuild('Pipeline', {
    steps: [
      {
        name: 'print',
        script: `sleep 10; for line in $(seq ${LINES}); do echo "printed $(date +%s%3N) ."; sleep 0.17; done; sleep 1`,
      },
      ...Array.from({ length: STEPS }, (_, index) => ({
        name: `step-${index}`,
        image: testCluster().images.busybox,
        script: 'sleep 1',
      })),
    ],
  });
  const { uid, name, toPod, toEnd } = await namespace.createRun(build);
  const changed = new Map<string, number>();
  const stopWatching = namespace.pods.onChange(({ after }) => {
    if (after?.metadata.labels?.[RUN_LABEL] !== name) return;
    for (const step of after.status?.initContainerStatuses?.slice(1) ?? []) {
      const state = step.state?.terminated
        ? 'Succeeded'
        : step.state?.running && 'Running';
      if (state && !changed.has(`${step.name} ${state}`))
        changed.set(`${step.name} ${state}`, Date.now());
    }
  });
  await toPod;
  await page.goto(`${backend.url}/slipway/runs/${uid}`);
  await page.getByRole('log').waitFor();
  await page.evaluate(OBSERVE);
  await toEnd.finally(stopWatching);
  await page.waitForTimeout(1000);

  const shown = await page.evaluate<Record<string, number>>('window.shown');
  const lines = Object.entries(shown)
    .filter(([thing]) => thing.startsWith('printed'))
    .map(([thing, at]) => at - Number(thing.split(' ')[1]));
  if (lines.length !== LINES)
    throw new Error(`The page showed ${lines.length} of ${LINES} lines`);
  // A state that is never shown counts until the next one is.
  const states = [...changed].map(
    ([state, at]) =>
      (shown[state] ??
        shown[state.replace('Running', 'Succeeded')] ??
        Infinity) - at,
  );
  return { lines, states };
}

export const screen: Scenario = async bench => {
  const browser = await chromium.launch({
    executablePath: (await run('sh', ['-c', 'command -v chromium'])).trim(),
    args: [
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost',
    ],
  });
  try {
    const page = await browser.newPage();
    await page.goto(bench.backend.url);
    await page.getByRole('button', { name: 'Enter' }).click();
    await page.getByRole('link', { name: 'Slipway', exact: true }).waitFor();
    const { lines, states } = await watchOnScreen(bench, page);
    return [
      atMost(
        "A step's state in the API server → on screen, p95",
        percentile(states, 0.95),
        500,
        'ms',
      ),
      atMost(
        'A line printed → on screen, p95',
        percentile(lines, 0.95),
        500,
        'ms',
      ),
    ];
  } finally {
    await browser.close();
  }
};
