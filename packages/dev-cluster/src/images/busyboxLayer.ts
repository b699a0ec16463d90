import {
  chmod,
  copyFile,
  mkdir,
  readFile,
  rm,
  symlink,
  writeFile,
} from 'node:fs/promises';
import { join } from 'node:path';
import { busyboxIn } from '../system/busybox.ts';
import { sha256 } from '../system/cache.ts';
import { run } from '../system/run.ts';
import { debianTools } from '../system/tools.ts';
import { cachedLayer, tarFolder, type Layer } from './layers.ts';

const FILES = {
  'etc/passwd':
    'root:x:0:0:root:/root:/bin/sh\nnobody:x:65534:65534:nobody:/:/bin/false\n',
  'etc/group': 'root:x:0:\nnobody:x:65534:\n',
};

export async function busyboxLayer(): Promise<Layer> {
  const busybox = busyboxIn(await debianTools());
  const inputs = [sha256(await readFile(busybox)), FILES];
  return cachedLayer('busybox', inputs, async (tarFile, work) => {
    const root = join(work, 'root');
    for (const folder of ['bin', 'etc', 'root', 'tmp', 'usr']) {
      await mkdir(join(root, folder), { recursive: true });
    }
    await chmod(join(root, 'tmp'), 0o1777);
    await symlink('../bin', join(root, 'usr/bin'));
    await copyFile(busybox, join(root, 'bin/busybox'));
    const applets = (await run(busybox, ['--list'])).trim().split('\n');
    for (const applet of applets.filter(name => name !== 'busybox')) {
      await symlink('busybox', join(root, 'bin', applet));
    }
    for (const [path, content] of Object.entries(FILES)) {
      await writeFile(join(root, path), content);
    }
    await tarFolder(root, tarFile);
    await rm(root, { recursive: true });
  });
}
