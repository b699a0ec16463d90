export type * from './types';
export { SlipwayClient } from './SlipwayClient';
export type {
  ListQuery,
  LogQuery,
  RunsQuery,
  SlipwayClientOptions,
} from './SlipwayClient';
export {
  accessSchema,
  appliedManifestsSchema,
  buildListSchema,
  buildViewSchema,
  runPreviewSchema,
} from './buildSchemas';
export {
  builderListSchema,
  builderSchema,
  healthSchema,
  kindInfoSchema,
  kindListSchema,
  placementSchema,
} from './portalSchemas';
export {
  logPageSchema,
  runInsightSchema,
  runListSchema,
  runRecordSchema,
  runTokenSchema,
  runViewSchema,
  triggerSchema,
} from './runSchemas';
