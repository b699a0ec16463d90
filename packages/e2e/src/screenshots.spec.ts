import { expect } from '@playwright/test';
import {
  expectRunToSucceed,
  openBuilds,
  phaseButton,
  runState,
  startRun,
  stepButton,
  test,
} from './portal';

// Makes the pictures of the user guide. `yarn screenshots` runs it; the tests do not.
test('screenshots', async ({ page }) => {
  async function save(name: string) {
    await expect(page.getByLabel('Loading')).toHaveCount(0);
    await page.screenshot({
      path: `../../docs/images/${name}.png`,
      animations: 'disabled',
    });
  }

  await openBuilds(page, 'hello-app');
  await expect(page.getByText('All 2 targets are built.')).toBeVisible({
    timeout: 300_000,
  });
  await save('builds');

  await page.getByRole('button', { name: 'Edit' }).click();
  await expect(page.getByText('Phase deploy')).toBeVisible();
  await save('editor');

  await page.goBack();
  await page
    .getByRole('listitem', { name: 'web' })
    .getByRole('link')
    .first()
    .click();
  // The first run shared the machine with the demo's start.
  const firstRun = page.url();
  await page.getByRole('button', { name: 'Rerun' }).click();
  await expect(page).not.toHaveURL(firstRun);
  await expect(runState(page)).not.toHaveText('Succeeded');
  await expectRunToSucceed(page);
  await stepButton(page, 'build', 'image').click();
  await expect(page.getByRole('log')).toContainText('COMMIT');
  await page.evaluate('scrollTo(0, 0)');
  await save('run');

  await openBuilds(page, 'link-check');
  await startRun(page);
  await page
    .getByLabel('Comment')
    .fill('Tried against the staging site.', { timeout: 300_000 });
  await page.getByRole('button', { name: 'Approve' }).click();
  await expectRunToSucceed(page);
  await phaseButton(page, 'test-4').click();
  await stepButton(page, 'test-4', 'test').click();
  await expect(page.getByRole('log')).toContainText('Ran 5 tests');
  await page.evaluate('scrollTo(0, 0)');
  await save('pipeline');

  await openBuilds(page, 'edge-sensor');
  await startRun(
    page,
    {},
    page.getByRole('region', { name: 'OSArtifact edge-sensor' }),
  );
  await expectRunToSucceed(page);
  await openBuilds(page, 'edge-sensor');
  await expect(page.getByText('Has the result of')).toBeVisible();
  await save('chain');

  await page.goto('/slipway/packages?name=glibc&below=2.37');
  await expect(page.getByRole('table')).toContainText('libc6');
  await save('packages');

  await page.goto('/slipway/runs');
  await expect(page.getByRole('figure')).toBeVisible();
  await save('overview');
});
