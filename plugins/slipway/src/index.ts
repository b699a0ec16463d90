/**
 * Start and follow Slipway builds from an entity's page.
 *
 * @packageDocumentation
 */

export { slipwayApiRef, type SlipwayApi } from './api';
export { isSlipwayAvailable } from './isSlipwayAvailable';
export {
  EntitySlipwayCard,
  EntitySlipwayContent,
  SlipwayPage,
  slipwayPlugin,
} from './legacyPlugin';
export { frontendPlugin as default } from './plugin';
export { slipwayTranslationRef } from './translation';
