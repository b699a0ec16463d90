import type { BuildKind } from '@slipway/backstage-plugin-slipway-node';
import { stringify } from 'yaml';
import {
  DEPLOY_RIGHTS,
  OPENSHIFT_RIGHTS,
  requiredRights,
  type Right,
} from '../cluster/requiredRights';
import { SERVE_RIGHTS } from '../compat/resources';
import { supportingKinds } from '../supports/supportingKinds';
import { renderReference } from './renderReference';
import {
  buildDefinition,
  builderInfoDefinition,
  buildRunDefinition,
  supportingDefinition,
} from './resourceDefinitions';
import { toCrd } from './toCrd';

export const CRD_FOLDER = 'deploy/chart/crds';
const NOTICE = 'Written by `yarn generate`. Do not edit.';

/** The text of each generated file, by its path in the repository. */
export function generatedFiles(kinds: BuildKind[]): Map<string, string> {
  const builds = kinds
    .map(buildDefinition)
    .sort((a, b) => a.kind.localeCompare(b.kind, 'en-US'));
  const others = [
    ...supportingKinds.map(supportingDefinition),
    buildRunDefinition(),
    builderInfoDefinition(),
  ];
  return new Map([
    ...[...builds, ...others].map((definition): [string, string] => [
      `${CRD_FOLDER}/${definition.plural}.yaml`,
      `# ${NOTICE}\n${toYaml(toCrd(definition))}`,
    ]),
    ['deploy/chart/templates/_rules.tpl', renderRules(kinds)],
    [
      'docs/reference.md',
      `<!-- ${NOTICE} -->\n\n${renderReference(builds, others)}`,
    ],
  ]);
}

function renderRules(kinds: BuildKind[]): string {
  const templates = Object.entries({
    ...requiredRights(kinds),
    ...OPENSHIFT_RIGHTS,
    deploy: DEPLOY_RIGHTS,
    ...SERVE_RIGHTS,
  }).map(
    ([scope, rights]) =>
      `{{- define "slipway.rules.${scope}" -}}\n${toYaml(rights.map(toRule))}{{- end }}\n`,
  );
  return [`{{/* ${NOTICE} */}}\n`, ...templates].join('\n');
}

function toRule({ group, resources, verbs, name }: Right): object {
  return {
    apiGroups: [group],
    resources,
    resourceNames: name && [name],
    verbs,
  };
}

function toYaml(value: object): string {
  // Kubernetes reads YAML 1.1, in which a bare `on` or `no` is a boolean.
  return stringify(value, {
    version: '1.1',
    aliasDuplicateObjects: false,
    lineWidth: 0,
  });
}
