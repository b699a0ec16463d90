import {
  buildSpecSchema,
  repositorySchema,
} from '@slipway/backstage-plugin-slipway-common';
import {
  cloneStep,
  publishStep,
  WORKSPACE,
  type BuildKind,
  type StepPlan,
} from '@slipway/backstage-plugin-slipway-node';
import { z } from 'zod';

const specSchema = buildSpecSchema.extend({
  git: repositorySchema.describe('Where the files are.'),
  folder: z
    .string()
    .regex(/^\w[-\w/]*$/, 'must be a path in the repository')
    .describe('Becomes / on the machine.'),
  version: z
    .string()
    .regex(/^\d[\d.]*$/, 'must be like 1.2')
    .describe("The run's number is added to it."),
  maintainer: z
    .string()
    .regex(/^.+ <\S+>$/, 'must be like Team <team@example.com>'),
});

// What a user wrote reaches a script only in variables.
const PACK = `
mkdir "source/$FOLDER/DEBIAN"
printf '%s' "$CONTROL" >"source/$FOLDER/DEBIAN/control"
dpkg-deb --root-owner-group --build "source/$FOLDER" "$FILE"`;
const INSTALL = 'dpkg --install "$FILE" && dpkg --listfiles "$NAME"';

export const debianPackageKind: BuildKind<z.infer<typeof specSchema>> = {
  kind: 'DebianPackage',
  plural: 'debianpackages',
  description:
    "Packs a repository's folder as a .deb, and checks that it installs.",
  specSchema,
  form: { common: ['git.revision'], starter: { git: {}, version: '1.0' } },
  defaultRunPolicy: () => 'Manual',

  plan({ name, spec, variables, settings }) {
    const version = `${spec.version}-${variables.RUN_NUMBER}`;
    const file = `${name}_${version}_all.deb`;
    const control = `Package: ${name}
Version: ${version}
Architecture: all
Maintainer: ${spec.maintainer}
Description: ${spec.folder} of ${spec.git.repo}
`;
    const shell = (step: string, script: string): StepPlan => ({
      name: step,
      command: ['sh', '-ec', script],
      env: { NAME: name, FOLDER: spec.folder, CONTROL: control, FILE: file },
      workingDir: WORKSPACE,
      mounts: [{ type: 'workspace', path: WORKSPACE }],
    });
    return {
      volume: { size: '1Gi' },
      git: spec.git,
      phases: [
        {
          name: 'build',
          steps: [
            cloneStep(spec.git, `${WORKSPACE}/source`),
            shell('pack', PACK),
          ],
        },
        {
          name: 'verify',
          steps: [
            shell('install', INSTALL),
            publishStep(settings, { files: [file] }),
          ],
        },
      ],
    };
  },
};
