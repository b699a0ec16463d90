import {
  secretManifest,
  slipwayManifest,
  type Converted,
  type Converter,
} from './Converter';
import { isTree, listOf, Source, treeOf, type Tree } from './Source';

/** KubeKey's connection variables, in their first form and in `connector`, by Ansible's name. */
const CONNECTION = {
  ansible_host: 'host',
  ansible_port: 'port',
  ansible_user: 'user',
};

interface Scope {
  variables: Tree;
  login: Record<string, string>;
}

function convertScope(source: Source, path: string, given: unknown): Scope {
  const { connector, kubeconfig, ...variables } = treeOf(given);
  const connection: Tree = isTree(connector)
    ? { ...connector }
    : { type: connector };
  const take = (name: string): unknown => {
    const value = connection[name] ?? variables[`ssh_${name}`];
    delete connection[name];
    delete variables[`ssh_${name}`];
    return value;
  };

  const type = take('type');
  if (
    (type && !['ssh', 'local'].includes(String(type))) ||
    kubeconfig ||
    take('kubeconfig')
  ) {
    source.reject(
      `${path}.connector`,
      'cannot be imported: only ssh and local connections can',
    );
  }
  if (take('private_key') ?? take('key'))
    source.warn(
      `${path}.connector.private_key`,
      "names a file that the pod lacks: put the key in a Secret, and name that in the Inventory's credentials",
    );
  const login = Object.entries({
    password: take('password'),
    'ssh-privatekey': take('private_key_content'),
  }).filter(([, value]) => value);
  const renamed = Object.entries(CONNECTION)
    .map(([ansible, own]) => [ansible, take(own)])
    .filter(([, value]) => value !== undefined);
  for (const name of Object.keys(connection))
    source.reject(
      `${path}.connector.${name}`,
      'is not a setting that Slipway knows',
    );
  return {
    variables: {
      ...variables,
      ...Object.fromEntries(renamed),
      ...(type ? { ansible_connection: type } : {}),
    },
    login: Object.fromEntries(
      login.map(([key, value]) => [key, String(value)]),
    ),
  };
}

/** Takes an `Inventory` of `kubekey.kubesphere.io/v1`, of either generation. */
export const convertInventory: Converter = source => {
  const secrets: Converted[] = [];
  const credentials: Tree[] = [];
  function variablesOf(path: string, subject: string, given: unknown): Tree {
    const { variables, login } = convertScope(source, path, given);
    if (Object.keys(login).length === 0) return variables;
    const name = `${source.name}-login-${secrets.length + 1}`;
    secrets.push(secretManifest(name, login));
    credentials.push({ for: subject, secretRef: { name } });
    source.warn(
      path,
      `had a password or a key, which is now in the Secret ${name}`,
    );
    return variables;
  }

  const vars = variablesOf('vars', 'all', source.take('vars'));
  const groups = Object.entries(treeOf(source.take('groups'))).map(
    ([name, group]): [string, Tree] => {
      const { vars: own, ...members } = treeOf(group);
      return [
        name,
        {
          ...members,
          vars: own ? variablesOf(`groups.${name}.vars`, name, own) : undefined,
        },
      ];
    },
  );
  // KubeKey lets a group name a host that is listed nowhere else.
  const named = groups
    .flatMap(([, group]) => listOf(group.hosts))
    .map(name => [String(name), {}]);
  const hosts = Object.entries({
    ...Object.fromEntries(named),
    ...treeOf(source.take('hosts')),
  }).map(([name, given]) => [
    name,
    {
      ...(name === 'localhost' && { ansible_connection: 'local' }),
      ...variablesOf(`hosts.${name}`, name, given),
    },
  ]);

  source.leaveOut(
    ['*'],
    'an Inventory has only hosts, vars and groups, so a group here is probably indented too little',
  );
  if (hosts.some(([name]) => name !== 'localhost'))
    source.warn(
      'hosts',
      'will have their keys checked, unlike in KubeKey: add knownHosts to the Inventory',
    );
  return [
    ...secrets,
    slipwayManifest('Inventory', {
      hosts: Object.fromEntries(hosts),
      vars,
      groups: Object.fromEntries(groups),
      credentials,
    }),
  ];
};
