import { expect } from '@playwright/test';
import { expectAccessible, test } from './portal';

test('the builders page shows and searches stacks and buildpacks', async ({
  page,
}) => {
  await page.getByRole('link', { name: 'Slipway', exact: true }).click();
  await page.getByRole('tab', { name: 'Builders' }).click();
  const builder = page.getByRole('region', { name: 'Builder sample-builder' });
  await expect(builder).toContainText('This is a sample object');
  await expect(builder).toContainText('io.buildpacks.stacks.jammy');
  await expect(builder).toContainText('Last update');
  await expect(
    builder.getByRole('row', { name: 'paketo-buildpacks/go' }),
  ).toContainText('4.11.0');
  await expect(builder).toContainText('paketo-buildpacks/procfile (optional)');
  await expectAccessible(page);

  await page.getByLabel('Search', { exact: true }).fill('ruby');
  await expect(page.getByText('No builder matches')).toBeVisible();
  await page.getByLabel('Search', { exact: true }).fill('GO 4.11');
  await expect(builder).toBeVisible();
});
