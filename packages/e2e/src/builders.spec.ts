import { expect } from '@playwright/test';
import { test } from './portal';

test('the sample builder shows its stack and buildpacks', async ({ page }) => {
  await page.getByRole('link', { name: 'Slipway', exact: true }).click();

  const builder = page.getByRole('region', { name: 'Builder sample-builder' });
  await expect(builder).toContainText('This is a sample object');
  await expect(builder).toContainText('Stack: io.buildpacks.stacks.jammy');
  await expect(
    builder.getByRole('row', { name: 'paketo-buildpacks/go' }),
  ).toContainText('4.11.0');
  await expect(builder).toContainText('paketo-buildpacks/procfile (optional)');
});
