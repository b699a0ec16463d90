// The steps of scripts/demo for an existing cluster. They run before `yarn install`, so import no package.
import { writeFile } from 'node:fs/promises';
import { pushExampleImages, pushToolbox } from './containerfileImages.ts';
import { inDemoFolder } from './environment.ts';
import { claim } from './existingCluster.ts';
import { removeOwned } from './ownership.ts';
import { runStep } from './runStep.ts';

runStep({
  claim,
  remove: removeOwned,
  async 'push-images'() {
    const toolbox = await pushToolbox();
    await writeFile(
      inDemoFolder('kernels.json'),
      JSON.stringify(await pushExampleImages()),
    );
    return toolbox;
  },
});
