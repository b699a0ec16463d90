// The steps of scripts/demo that build its images while the portal starts. They may run before `yarn install`.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { constants, setPriority } from 'node:os';
import { join } from 'node:path';
import { createKernelNode } from '../cluster/resources.ts';
import { runningCluster } from '../cluster/state.ts';
import {
  buildImage,
  DEMO_IMAGES,
  toolboxReference,
  type ImageName,
} from '../images/buildImage.ts';
import { publishImages } from '../images/publishImages.ts';
import { inDemoFolder, variable } from './environment.ts';
import { runStep } from './runStep.ts';

// Every run waits for the toolbox, and the stand-in nodes for the kernels' names.
const FIRST: ImageName[] = ['kernel', 'toolbox', 'sample-builder'];
// The cluster has these from its start.
const ALL = DEMO_IMAGES.filter(name => name !== 'pause' && name !== 'busybox');

const pending = inDemoFolder('pending-images');

async function createKernelNodes(): Promise<void> {
  const { tags: kernels } = await buildImage('kernel');
  for (const [index, kernelVersion] of kernels.entries()) {
    await createKernelNode(runningCluster(variable('SLIPWAY_CLUSTER')), {
      name: `edge-${index + 1}`,
      kernelVersion,
      labels: { 'slipway.dev/example': 'hello-driver' },
    });
  }
}

async function publish(name: ImageName): Promise<void> {
  await publishImages(variable('REGISTRY'), [name]);
  if (name === 'kernel') await createKernelNodes();
  await rm(join(pending, name));
}

runStep({
  /** Notes the images as pending, and prints what the toolbox will be called. */
  async announce() {
    await mkdir(pending, { recursive: true });
    for (const name of ALL) await writeFile(join(pending, name), '');
    return toolboxReference(variable('REGISTRY'));
  },
  async publish() {
    setPriority(constants.priority.PRIORITY_LOW);
    await Promise.all(FIRST.map(publish));
    await Promise.all(ALL.filter(name => !FIRST.includes(name)).map(publish));
  },
});
