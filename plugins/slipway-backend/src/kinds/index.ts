import type { BuildKind } from '@slipway/backstage-plugin-slipway-node';
import { pipelineKind } from './pipeline/pipelineKind';

export const builtInKinds: BuildKind[] = [pipelineKind];
