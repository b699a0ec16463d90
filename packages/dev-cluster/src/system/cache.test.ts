import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cachedFolder } from './cache.ts';

describe('cachedFolder', () => {
  const home = mkdtempSync(join(tmpdir(), 'cache-'));
  const environment = jest.replaceProperty(process, 'env', {
    ...process.env,
    XDG_CACHE_HOME: home,
  });

  afterAll(() => {
    environment.restore();
    rmSync(home, { recursive: true });
  });

  it('fills once for the same inputs, even at the same time, and again for others', async () => {
    const fill = jest.fn(folder => writeFile(join(folder, 'file'), ''));

    const [first, second] = await Promise.all([
      cachedFolder('thing', ['a'], fill),
      cachedFolder('thing', ['a'], fill),
    ]);
    expect(second).toBe(first);
    expect(fill).toHaveBeenCalledTimes(1);

    expect(await cachedFolder('thing', ['b'], fill)).not.toBe(first);
    expect(fill).toHaveBeenCalledTimes(2);
  });

  it('starts afresh after a fill that did not finish', async () => {
    await expect(
      cachedFolder('broken', [], async folder => {
        await writeFile(join(folder, 'half'), '');
        throw new Error('interrupted');
      }),
    ).rejects.toThrow('interrupted');

    const folder = await cachedFolder('broken', [], target =>
      writeFile(join(target, 'whole'), ''),
    );

    expect(readdirSync(folder).sort()).toEqual(['.complete', 'whole']);
  });
});
