import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Node runs this package's TypeScript as it is, but would warn about it. */
export const NODE_FLAGS = ['--no-warnings'];

const SOURCE = 'packages/dev-cluster/src';

export function checkoutRoot(): string {
  // Test runners load this file as CommonJS; Node alone loads it as a module, without __dirname.
  let folder =
    // eslint-disable-next-line no-restricted-syntax -- this package is never bundled
    typeof __dirname === 'string' ? __dirname : realpathSync(process.argv[1]);
  while (!existsSync(join(folder, SOURCE))) {
    if (folder === dirname(folder)) {
      throw new Error('This program must run from a checkout of Slipway');
    }
    folder = dirname(folder);
  }
  return folder;
}

export function sourceFolder(): string {
  return join(checkoutRoot(), SOURCE);
}
