import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Makes the repository if there is none, and gives the commit's id. */
export function commitFiles(
  folder: string,
  files: Record<string, string>,
  message = 'Change files',
): string {
  const git = (...args: string[]): string =>
    execFileSync(
      'git',
      [
        '-c',
        'user.name=Slipway',
        '-c',
        'user.email=slipway@example.com',
        ...args,
      ],
      {
        cwd: folder,
        encoding: 'utf8',
        env: { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null' },
      },
    );
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  if (!existsSync(join(folder, '.git'))) git('init', '--initial-branch=main');
  git('add', '.');
  git('commit', `--message=${message}`);
  return git('rev-parse', 'HEAD').trim();
}
