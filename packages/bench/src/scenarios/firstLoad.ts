import { run } from '@slipway/dev-cluster';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { atMost } from '../figures.ts';
import type { Scenario } from '../Scenario.ts';

const DIST = 'packages/app/dist';
const ASIDE = 'dist/app-with-slipway';

function gzippedKilobytes(): number {
  const files = readFileSync(join(DIST, 'index.html'), 'utf8').match(
    /static\/[^"]+\.(js|css)(?=")/g,
  )!;
  return (
    files.reduce(
      (sum, file) => sum + gzipSync(readFileSync(join(DIST, file))).length,
      0,
    ) / 1000
  );
}

export const firstLoad: Scenario = async () => {
  const withSlipway = gzippedKilobytes();
  rmSync(ASIDE, { recursive: true, force: true });
  renameSync(DIST, ASIDE);
  try {
    const env = {
      APP_CONFIG_app_packages: JSON.stringify({
        exclude: ['@slipway/backstage-plugin-slipway'],
      }),
    };
    await run('yarn', ['workspace', 'app', 'build'], { env });
    const added = withSlipway - gzippedKilobytes();
    if (added <= 0)
      throw new Error('The plugin was not left out of the second build');
    return [
      atMost("Added to the portal's first load, gzipped", added, 20, 'kB'),
    ];
  } finally {
    rmSync(DIST, { recursive: true, force: true });
    renameSync(ASIDE, DIST);
  }
};
