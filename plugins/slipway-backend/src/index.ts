/**
 * Slipway's backend: its API, and the reconcilers that run builds on Kubernetes.
 *
 * @packageDocumentation
 */

export { slipwayPlugin as default } from './plugin';
