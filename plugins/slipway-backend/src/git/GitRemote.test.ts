import { GitServer } from '../__testUtils__/GitServer';
import { sha256 } from '../__testUtils__/testRegistry';
import { GitRemote } from './GitRemote';

const server = new GitServer();
beforeAll(() => server.start('127.0.0.1'));
afterAll(() => server.stop());

const remote = (hosts = [server.host]) =>
  new GitRemote(server.url, { hosts, credentials: GitServer.credentials });

it('hashes paths as git does, also where trees are stored as deltas', async () => {
  const alike = Array.from({ length: 200 }, (_, n) => [
    `app-${n % 5}/sub/file-${Math.floor(n / 5)}`,
    n < 5 ? `own ${n}` : 'shared',
  ]);
  const commit = server.commit({ ...Object.fromEntries(alike), 'é/a b': '' });
  server.git('gc', '--aggressive');
  const paths = [
    '.',
    'app-1',
    'app-2/sub/file-7',
    'app-3/sub/file-0',
    'app-4/sub/',
    'é/a b',
  ];
  const ids = paths.map(path =>
    server.git('rev-parse', `HEAD:${path === '.' ? '' : path}`),
  );

  expect(
    await remote().hashPaths(commit, [...paths, 'absent/x', 'é/a b/c']),
  ).toBe(sha256(`${ids.join('\n')}\n-\n-\n`).slice(0, 16));
});

it('finds branches and tags, knows that an id cannot move, and asks only listed hosts', async () => {
  const commit = server.commit({ file: 'tagged' });
  server.git(
    '-c',
    'user.name=Slipway',
    '-c',
    'user.email=slipway@example.com',
    'tag',
    '--message=one',
    'v1',
  );

  for (const revision of ['HEAD', 'main', 'v1'])
    expect(await remote().findCommit(revision)).toBe(commit);
  expect(await remote().findCommit(commit.slice(0, 9))).toBeUndefined();
  await expect(remote().findCommit('next')).rejects.toThrow(
    'no branch or tag next',
  );
  await expect(remote([]).findCommit('main')).rejects.toThrow(
    "not among Backstage's integrations",
  );
});
