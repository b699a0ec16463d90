import { useApi } from '@backstage/core-plugin-api';
import {
  API_VERSION,
  type KindInfo,
  type Placement,
} from '@slipway/backstage-plugin-slipway-common';
import { useMemo, useState } from 'react';
import { slipwayApiRef } from '../../api';
import type { Form } from './FormContext';
import { readManifests, withManifest, withValue } from './manifests';

export interface ManifestForm extends Form {
  text: string;
  setText: (text: string) => void;
  /** Why the text is not YAML. */
  problem?: string;
  loadError?: Error;
}

function blank(kind: string, name: string, keys: string[] = ['value']): object {
  const data = Object.fromEntries(keys.map(key => [key, '']));
  if (kind === 'ConfigMap')
    return { apiVersion: 'v1', kind, metadata: { name }, data };
  if (kind !== 'Secret')
    return { apiVersion: API_VERSION, kind, metadata: { name }, spec: {} };
  const type = keys.includes('.dockerconfigjson')
    ? 'kubernetes.io/dockerconfigjson'
    : undefined;
  return { apiVersion: 'v1', kind, metadata: { name }, type, stringData: data };
}

/** The YAML text is the only state, so the form and the text cannot fall out of step. */
export function useManifestForm(
  initial: string,
  kinds: KindInfo[],
  placement: Placement,
): Omit<ManifestForm, 'issues'> {
  const api = useApi(slipwayApiRef);
  const [text, setText] = useState(initial);
  const [loadError, setLoadError] = useState<Error>();
  const { manifests, problem } = useMemo(() => readManifests(text), [text]);
  const { choices } = placement;
  const add = (manifest: object): void =>
    setText(earlier => withManifest(earlier, manifest));

  function freeName(kind: string, keys?: string[]): string {
    const taken = [
      ...(choices[kind] ?? []).map(({ name }) => name),
      ...manifests
        .filter(one => one.kind === kind)
        .map(one => one.metadata?.name),
    ];
    const stem = [
      manifests[0]?.metadata?.name,
      (keys?.[0] ?? kind).toLocaleLowerCase('en-US').replace(/[^a-z0-9]/g, ''),
    ]
      .filter(Boolean)
      .join('-');
    let name = stem;
    for (let number = 2; taken.includes(name); number++)
      name = `${stem}-${number}`;
    return name;
  }

  return {
    ...{ text, setText, manifests, problem, loadError, choices },
    set: (path, value) => setText(earlier => withValue(earlier, path, value)),
    rankOf([index, , ...keys]) {
      const common =
        kinds.find(({ kind }) => kind === manifests[index]?.kind)?.common ?? [];
      const rank = common.indexOf(
        keys.filter(key => typeof key === 'string').join('.'),
      );
      return rank < 0 ? undefined : rank;
    },
    creatorOf(kind) {
      if (
        !['Secret', 'ConfigMap', ...kinds.map(one => one.kind)].includes(kind)
      )
        return undefined;
      return keys => {
        const name = freeName(kind, keys);
        add(blank(kind, name, keys));
        return name;
      };
    },
    load(kind, { name, keys }) {
      if (kind === 'Secret') add(blank(kind, name, keys));
      else api.getObject({ ...placement, kind, name }).then(add, setLoadError);
    },
  };
}
