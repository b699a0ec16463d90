/**
 * Software template actions that create and run Slipway builds.
 *
 * @packageDocumentation
 */
export { scaffolderModuleSlipway as default } from './module';
