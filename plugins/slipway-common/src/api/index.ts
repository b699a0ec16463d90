export type * from './types';
export { SlipwayClient } from './SlipwayClient';
export type {
  ListQuery,
  LogQuery,
  RunsQuery,
  SlipwayClientOptions,
} from './SlipwayClient';
