/** The one step of a phase with `deploy`. */
export const DEPLOY_STEP = 'rollout';

/** The steps of a phase with `buildpacks`: the containers of kpack's pod. */
export const KPACK_STEPS = [
  'prepare',
  'analyze',
  'detect',
  'restore',
  'build',
  'export',
  'completion',
];
