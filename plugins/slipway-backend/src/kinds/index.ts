import type { BuildKind } from '@slipway/backstage-plugin-slipway-node';
import { kernelModuleKind } from './kernelModule/kernelModuleKind';
import { osArtifactKind } from './osArtifact/osArtifactKind';
import { pipelineKind } from './pipeline/pipelineKind';
import { sourceBuildKind } from './sourceBuild/sourceBuildKind';

export const builtInKinds: BuildKind[] = [
  osArtifactKind,
  kernelModuleKind,
  pipelineKind,
  sourceBuildKind,
];
