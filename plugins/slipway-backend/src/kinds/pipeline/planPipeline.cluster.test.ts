import { kubectl } from '@slipway/dev-cluster';
import { execFileSync } from 'node:child_process';
import { GitServer } from '../../__testUtils__/GitServer';
import { CRDS } from '../../__testUtils__/installCrds';
import {
  configMap,
  fromSecret,
  pipeline,
  secret,
} from '../../__testUtils__/manifests';
import { TestPortal } from '../../__testUtils__/TestPortal';

const git = new GitServer();
const portal = TestPortal.forSuite(() => ({
  rules: { serviceAccounts: ['slipway-executor'] },
}));
let first: string;
let second: string;

beforeAll(async () => {
  await git.start();
  first = git.commit({ version: 'one' });
  git.git('tag', 'v1');
  second = git.commit({ version: 'two' });
  await portal.apply(secret('git', GitServer.credentials));
});
afterAll(() => git.stop());

const project = (fields: object = {}) => ({
  project: { addr: git.url, secretRef: { name: 'git' }, ...fields },
});

it('clones a branch, a tag or a commit, and publishes results and files', async () => {
  const script =
    'echo "$(cat version) $GIT_COMMIT $VALUE" >$RESULTS/built; mkdir out; cp version out/version.txt';
  const outputs = { results: ['built'], files: ['out/version.txt'] };
  await portal.apply(
    secret('token', { value: 'hidden-token' }),
    pipeline(
      'cloned',
      { make: { script, env: [fromSecret('token', 'value')] } },
      { ...project(), outputs },
    ),
  );
  const run = await portal.nthRun('cloned');
  expect(run.outputs).toMatchObject({
    commits: [{ commit: second, branch: 'main' }],
    results: [{ name: 'built', value: `two ${second} ***` }],
    files: [{ name: 'version.txt', size: 3 }],
  });
  expect(String(await portal.download(run.id, 'version.txt'))).toBe('two');

  const started = await Promise.all(
    ['v1', first.slice(0, 8)].map(revision =>
      portal.api.startRuns(portal.ref('cloned'), { target: { revision } }),
    ),
  );
  for (const { items } of started) {
    expect((await portal.finished(items[0])).outputs!.results).toEqual([
      { name: 'built', value: `one ${first} ***` },
    ]);
  }
});

it('finds the commit first where a command needs it', async () => {
  await portal.apply(
    pipeline(
      'command',
      { show: { command: ['echo', '$(GIT_COMMIT)'] } },
      project({ revision: first }),
    ),
  );
  expect(
    await portal.logOf((await portal.nthRun('command')).id, 'run/show'),
  ).toEqual([first]);
});

it('tells the failures of git and of outputs apart', async () => {
  const steps = { link: 'ln -s /etc/passwd stolen' };
  const cases = {
    RepositoryNotFound: project({
      addr: git.url.replace('repo.git', 'absent.git'),
    }),
    RevisionNotFound: project({ revision: 'abcdef012' }),
    LoginRefused: project({ secretRef: undefined }),
    OutputMissing: { outputs: { files: ['stolen'] } },
  };
  await portal.apply(
    ...Object.values(cases).map((spec, index) =>
      pipeline(`case-${index}`, steps, spec),
    ),
  );
  for (const [index, reason] of Object.keys(cases).entries()) {
    expect((await portal.nthRun(`case-${index}`)).failure).toMatchObject({
      reason,
    });
  }
});

it('mounts a claim only once it is labelled', async () => {
  const jobSpec = {
    workVolume: [
      { name: 'data', persistentVolumeClaim: { claimName: 'data' } },
      { name: 'notes', configMap: { name: 'notes' } },
    ],
    volumeMounts: [
      { name: 'data', mountPath: '/data' },
      { name: 'notes', mountPath: '/note', subPath: 'text' },
    ],
  };
  const spec = {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '1Mi' } },
  };
  await portal.apply(
    {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'data' },
      spec,
    },
    configMap('notes', { text: 'noted' }),
  );
  const manifest = JSON.stringify(
    pipeline(
      'mounted',
      { copy: 'cp /note /data/; cat /data/note' },
      { jobSpec },
    ),
  );
  await expect(portal.api.createBuilds(manifest)).rejects.toMatchObject({
    cause: {
      message: expect.stringContaining('is not labelled slipway.dev/volume'),
    },
  });

  await portal.kubectl('label', 'pvc/data', 'slipway.dev/volume=build');
  await portal.api.createBuilds(manifest);
  expect(
    await portal.logOf((await portal.nthRun('mounted')).id, 'run/copy'),
  ).toEqual(['noted']);
});

it("reaches the API of its own namespace alone as the chart's executor account", async () => {
  const values = [
    `--set=namespaces={${portal.namespace}}`,
    '--set=executor.create=true',
    '--show-only=templates/executor.yaml',
  ];
  const input = execFileSync('helm', ['template', `${CRDS}/..`, ...values], {
    encoding: 'utf8',
  });
  await kubectl(['apply', '--filename=-'], { input });
  const script = `
    cd /var/run/secrets/kubernetes.io/serviceaccount
    for namespace in $(cat namespace) default; do
      curl -s -o /dev/null -w '%{http_code}\\n' --cacert ca.crt -H "Authorization: Bearer $(cat token)" "https://$KUBERNETES_SERVICE_HOST/api/v1/namespaces/$namespace/pods"
    done`;
  await portal.apply(
    pipeline(
      'executor',
      { ask: { script, image: undefined } },
      { serviceAccountName: 'slipway-executor' },
    ),
  );
  expect(
    await portal.logOf((await portal.nthRun('executor')).id, 'run/ask'),
  ).toEqual(['200', '403']);
});
