import { stringify } from 'yaml';
import {
  secretManifest,
  slipwayManifest,
  type Converted,
  type Converter,
} from './Converter';
import { listOf, Source, treeOf, type Tree } from './Source';

const SECRET_VARIABLE = /(password|passwd|secret|token|private_key_content)$/i;

function passwordFolder(config: unknown): string {
  return `/secrets/${config}`;
}

/** Replaces each password among variables with a look-up in a mounted Secret. */
function withoutPasswords(
  config: unknown,
  variables: Tree,
): { variables: unknown; passwords: Record<string, string> } {
  const passwords: Record<string, string> = {};
  const text = JSON.stringify(variables, (name, value) => {
    if (
      !SECRET_VARIABLE.test(name) ||
      !value ||
      !['string', 'number'].includes(typeof value)
    )
      return value;
    const key = `${Object.keys(passwords).length + 1}-${name.replace(/\W/g, '')}`;
    passwords[key] = String(value);
    return `{{ lookup('file', '${passwordFolder(config)}/${key}') }}`;
  });
  return { variables: JSON.parse(text), passwords };
}

function configManifests(
  source: Source,
  name: string,
  given: Tree,
): Converted[] {
  const { variables, passwords } = withoutPasswords(name, given);
  const configMap = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    name,
    data: { 'vars.yml': stringify(variables, { version: '1.1' }) },
  };
  if (Object.keys(passwords).length === 0) return [configMap];
  const names = Object.keys(passwords)
    .map(key => key.replace(/^\d+-/, ''))
    .join(', ');
  source.warnings.push(
    `Moved ${names} to the Secret ${name}-passwords. A Pipeline in the same file mounts it at ${passwordFolder(name)}; any other must too.`,
  );
  return [configMap, secretManifest(`${name}-passwords`, passwords)];
}

export const convertConfig: Converter = source =>
  configManifests(source, source.name, source.takeEverything());

/** The schedule, the volumes and the deadline, from either generation. */
export function jobFieldsOf(source: Source): {
  jobSpec: Tree;
  timeout?: string;
} {
  const deadline = source.take('jobSpec.activeDeadlineSeconds');
  source.leaveOut(
    ['debug', 'jobSpec.ttlSecondsAfterFinished'],
    "Slipway's own retention decides what is kept",
  );
  const names = [
    'schedule',
    'suspend',
    'successfulJobsHistoryLimit',
    'failedJobsHistoryLimit',
    'workVolume',
    'volumeMounts',
  ];
  const fields = Object.entries(source.takeFields('jobSpec.', names)).map(
    ([name, value]) => [name, value ?? source.take(name)],
  );
  return {
    jobSpec: Object.fromEntries(fields.filter(([, value]) => value !== '')),
    timeout: deadline ? `${deadline}s` : undefined,
  };
}

function projectOf(source: Source): { project: Tree; secrets: Converted[] } {
  const { addr, branch, tag, token } = source.takeFields('project.', [
    'addr',
    'branch',
    'tag',
    'token',
  ]);
  if (!/^(https?:\/\/|git@|ssh:\/\/)/.test(String(addr))) {
    source.reject(
      'project.addr',
      "must be a git address: KubeKey's built-in and local playbooks are not here, and Ansible could not run them",
    );
  }
  if (tag)
    source.warn(
      'project.tag',
      branch
        ? 'is left out, as KubeKey ignored it too'
        : 'is now cloned, though KubeKey ignored it',
    );
  source.leaveOut(
    ['project.name', 'project.insecureSkipTLS'],
    'the project is cloned into the workspace, with its certificate checked',
  );
  const name = `${source.name}-git`;
  if (token) source.warn('project.token', `is now in the Secret ${name}`);
  return {
    project: {
      addr,
      revision: branch || tag || undefined,
      secretRef: token ? { name } : undefined,
    },
    secrets: token
      ? [
          secretManifest(name, {
            username: 'x-access-token',
            password: String(token),
          }),
        ]
      : [],
  };
}

function referenceOf(source: Source, field: string): unknown {
  source.leaveOut(
    [`${field}.namespace`],
    'a build names only objects in its own namespace',
  );
  return treeOf(source.take(field)).name;
}

/** Takes a `Pipeline` of 2024, or the `Playbook` that replaced it. */
export const convertKubeKey: Converter = (source, neighbours) => {
  source.warn(
    'playbook',
    "will be run by Ansible. KubeKey's playbooks look alike, but their templates, modules and variables differ, so only trivial ones work unchanged",
  );
  const { project, secrets } = projectOf(source);
  const { jobSpec, timeout } = jobFieldsOf(source);
  const inventory = referenceOf(source, 'inventoryRef');
  const inline = source.has('config.spec')
    ? treeOf(treeOf(source.take('config')).spec)
    : undefined;
  const config = inline
    ? `${source.name}-config`
    : referenceOf(source, 'configRef');

  const { passwords } = withoutPasswords(
    config,
    inline ?? neighbours.spec('Config', config) ?? {},
  );
  if (Object.keys(passwords).length > 0) {
    jobSpec.workVolume = [
      ...listOf(jobSpec.workVolume),
      { name: 'passwords', secret: { secretName: `${config}-passwords` } },
    ];
    jobSpec.volumeMounts = [
      ...listOf(jobSpec.volumeMounts),
      { name: 'passwords', mountPath: passwordFolder(config) },
    ];
  }
  return [
    ...secrets,
    ...(inline ? configManifests(source, String(config), inline) : []),
    slipwayManifest('Pipeline', {
      ...source.takeFields('', [
        'playbook',
        'tags',
        'skipTags',
        'serviceAccountName',
      ]),
      project,
      inventoryRef: inventory && { name: inventory },
      configRef: config && { name: config },
      jobSpec: Object.values(jobSpec).some(value => value !== undefined)
        ? jobSpec
        : undefined,
      timeout,
    }),
  ];
};
