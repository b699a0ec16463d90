import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { debianLayer } from './debianLayer.ts';
import { cachedLayer, tarFolder, type Layer } from './layers.ts';

// The same places as in the Containerfile.
const SCRIPT_FOLDERS = {
  bin: 'usr/local/bin',
  lib: 'usr/local/lib/slipway',
};

export function parsePackageList(text: string): string[] {
  return text
    .replace(/#.*|\[amd64\]/g, '')
    .split(/\s+/)
    .filter(Boolean)
    .sort();
}

/** The packages, then the scripts on their own, so that an edit rebuilds only a few kilobytes. */
export async function toolboxLayers(source: string): Promise<Layer[]> {
  const list = await readFile(join(source, 'packages.txt'), 'utf8');
  return [
    await debianLayer('toolbox', {
      variant: 'apt',
      packages: parsePackageList(list),
    }),
    await scriptsLayer(source),
  ];
}

async function scriptsLayer(source: string): Promise<Layer> {
  const scripts: [path: string, base64: string][] = [];
  for (const [name, target] of Object.entries(SCRIPT_FOLDERS)) {
    const folder = join(source, name);
    for (const file of await filesBelow(folder)) {
      const content = await readFile(file, 'base64');
      scripts.push([join(target, relative(folder, file)), content]);
    }
  }
  return cachedLayer('toolbox-scripts', scripts, async (tarFile, work) => {
    const root = join(work, 'root');
    await mkdir(root);
    for (const [path, content] of scripts) {
      const file = join(root, path);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, content, { encoding: 'base64', mode: 0o755 });
    }
    await tarFolder(root, tarFile);
    await rm(root, { recursive: true });
  });
}

async function filesBelow(folder: string): Promise<string[]> {
  if (!existsSync(folder)) return [];
  const entries = await readdir(folder, {
    recursive: true,
    withFileTypes: true,
  });
  return entries
    .filter(entry => entry.isFile())
    .map(entry => join(entry.parentPath, entry.name))
    .sort();
}
