/**
 * Slipway's schemas, permissions and API client, for the browser and the backend.
 *
 * @packageDocumentation
 */

export * from './api';
export * from './constants';
export * from './duration';
export * from './permissions';
export * from './schemas';
export { toKmmModule } from './kmmModule';
export { decodeText } from './decodeText';
export { describeFailure } from './describeFailure';
